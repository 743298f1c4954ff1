from components.sharing.rooms import add_room_routes
from engine.runs.links import read_link


def test_a_follower_who_saved_the_run_before_an_upgrade_is_not_sent_to_it_again(open_server):
    server, link = open_server(), "game=g2&rounds=10&seed=0&v=1"
    add_room_routes(server, {"play": "/"})
    client = server.test_client()
    room = client.post("/api/rooms", json={"secret": "a" * 32, "link": link}).json["room"]
    assert client.get(f"/api/rooms/{room}?have=another").json["link"] == link
    assert client.get(f"/api/rooms/{room}?have={read_link(link).key}earlier").json["link"] is None
