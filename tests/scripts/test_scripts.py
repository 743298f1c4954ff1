"""The scripts' own unit tests, and the Python that must agree with them."""

import json
import subprocess
from pathlib import Path

import pytest

from components.charts.play import overview_charts
from components.playback.painting import encode
from components.playback.patches import patch
from components.shell.linker import link
from engine.games.catalogue import find_game
from engine.runs.spec import PlaySpec
from tests.support.programs import find_node
from tests.support.runs import frames_of

HERE = Path(__file__).parent


def node(*arguments, **options):
    done = subprocess.run([find_node(), *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("path", sorted(HERE.glob("*.test.js")), ids=lambda path: path.name)
def test_the_unit_tests_pass(path):
    assert "# pass 0" not in node("--test", "--test-reporter=tap", path)


@pytest.mark.parametrize("name", ["g2", "g3"])
def test_the_script_rebuilds_every_frame_from_its_patch(name):
    spec = PlaySpec(game=find_game(name), rounds=40)
    frames = frames_of(spec)
    numbers = [frame.numbers for frame in frames]
    painted = [
        json.loads(encode(overview_charts(spec, frames[0], frame, numbers[: index + 1])))
        for index, frame in enumerate(frames)
    ]
    patches = list(map(patch, [None, *painted], painted))
    rebuild = """
        import { patched } from "../../assets/js/playback/patches.js";
        import { json } from "node:stream/consumers";
        let frame;
        const frames = (await json(process.stdin)).map((patch) => (frame = patched(frame, patch)));
        console.log(JSON.stringify(frames));"""
    rebuilt = node("--input-type=module", "--eval", rebuild, input=json.dumps(patches), cwd=HERE)
    assert json.loads(rebuilt) == painted
    assert len(json.dumps(patches)) < len(json.dumps(painted))


def test_a_linked_script_does_what_its_modules_do(tmp_path):
    modules = {
        "package.json": '{"type": "module"}',
        "a.js": 'import { twice as two } from "./b.js";\nimport "./c.js";\nconsole.log(two(2));\n',
        "b.js": 'import {\n  n,\n} from "./c.js";\n// b\nexport const twice = (k) => n * k;\n',
        "c.js": '/**\n * c\n */\nexport const n = 2;\nconst twice = "// c";\nconsole.log(twice);\n',
    }
    for name, text in modules.items():
        (tmp_path / name).write_text(text)
    assert node(input=link(tmp_path / "a.js")) == node(tmp_path / "a.js") == "// c\n4\n"
    (tmp_path / "c.js").write_text('import "./a.js";\n')
    with pytest.raises(ValueError, match=r"a\.js > b\.js > c\.js > a\.js"):
        link(tmp_path / "a.js")
