import re

from playwright.sync_api import expect

from tests.support.pages import box, button, wait_for_status


def test_a_corrected_address_goes_into_the_link_and_its_code_and_outlasts_a_reload(page, server):
    page.goto("/?game=g2&rounds=10")
    wait_for_status(page, "Finished")
    button(page, "Share").click()
    dialog, address = page.get_by_role("dialog"), box(page, "Address in the room")
    expect(dialog).to_contain_text("Only this computer can open")
    code = dialog.get_by_role("img", name="QR code")
    private = code.get_attribute("src")

    address.press_sequentially("192.168.1\n")
    expect(dialog).to_contain_text("is not an address")
    address.press_sequentially(".20:9000\n")
    corrected = re.compile(r"^http://192\.168\.1\.20:9000/\?")
    expect(box(page, "Link")).to_have_value(corrected)
    expect(code).not_to_have_attribute("src", private)
    expect(dialog).not_to_contain_text(re.compile("Only this computer|is not an address"))

    page.reload()
    wait_for_status(page, "Finished")
    button(page, "Share").click()
    expect(box(page, "Link")).to_have_value(corrected)
    address.clear()
    button(page, "Use it").click()
    expect(box(page, "Link")).to_have_value(re.compile(f"^{server.url}"))
