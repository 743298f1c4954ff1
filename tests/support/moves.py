"""Making a move with real keys and pointers."""

from tests.support.pages import box


def spot(page, across, up=0.5):
    """Return where on the screen a point is, given as shares of the domain's bounding box."""
    ground = page.locator(".pad .ground").first.evaluate("g => g.getBoundingClientRect().toJSON()")
    return ground["left"] + across * ground["width"], ground["bottom"] - up * ground["height"]


def type_move(page, *moves):
    """Each replaces the last, which Enter leaves selected."""
    box(page, "Your move").click(click_count=3)
    for move in moves:
        page.keyboard.type(move)
        page.keyboard.press("Enter")
