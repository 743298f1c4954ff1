// A corrected address changes every link that the page writes (components/sharing/room_field.py).
import { receive } from "../shell/server.js";
import { state, update } from "../shell/state.js";

receive("room-url", (room) => update({ site: { ...state.site, room } }));
