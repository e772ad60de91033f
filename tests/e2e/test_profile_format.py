"""The schema, the manual and the parser agree on the format; `wgtune id` reads it."""

import json
import re

import jsonschema
import pytest

NONSENSE = "zzzzzzzzzzzz"
BUFFER = {"name": "a", "type": "int*", "count": 1}
IMAGE = {"name": "a", "type": "image2d_t", "channels": "R", "data_type": "float"}
SAMPLER = {"name": "a", "type": "sampler_t"}
ARG = "definitions/arg/properties"

# Where the schema lists some words, and keys that make the parser list them.
WORD_LISTS = {
    "properties": {NONSENSE: 1},
    "properties/sizes/anyOf/1/properties": {"sizes": {NONSENSE: 1}},
    "properties/reference/properties": {"reference": {NONSENSE: 1}},
    ARG: {"args": [{**BUFFER, NONSENSE: 1}]},
    f"{ARG}/fill/anyOf/2/properties": {"args": [{**BUFFER, "fill": {NONSENSE: 1}}]},
    f"{ARG}/tolerance/properties": {"args": [{**BUFFER, "tolerance": {NONSENSE: 1}}]},
    f"{ARG}/compare/enum": {"args": [{**BUFFER, "compare": NONSENSE}]},
    f"{ARG}/channels/enum": {"args": [{**IMAGE, "channels": NONSENSE}]},
    f"{ARG}/data_type/enum": {"args": [{**IMAGE, "data_type": NONSENSE}]},
    f"{ARG}/addressing/enum": {"args": [{**SAMPLER, "addressing": NONSENSE}]},
    f"{ARG}/filter/enum": {"args": [{**SAMPLER, "filter": NONSENSE}]},
}


@pytest.fixture
def schema(root):
    return json.loads((root / "docs/profile.schema.json").read_text())


@pytest.mark.parametrize("place", WORD_LISTS)
def test_the_schema_and_the_manual_have_the_parsers_words(wgtune, root, schema, place):
    message = wgtune.run("id", wgtune.profile("", **WORD_LISTS[place]), status=2).stderr
    words = message.split("the choices are ")[1].strip().split(", ")
    manual = (root / "docs/profiles.md").read_text()

    for step in place.split("/"):
        schema = schema[int(step) if step.isdigit() else step]
    assert sorted(schema) == sorted(words)
    assert [word for word in words if not re.search(f'[`"]{re.escape(word)}[`"]', manual)] == []


def test_every_shipped_profile_passes_the_schema_and_the_parser(wgtune, root, schema):
    paths = [*root.glob("profiles/*.json"), *root.glob("examples/profiles/*.json")]
    assert paths
    for path in paths:
        jsonschema.validate(json.loads(path.read_text()), schema)
        assert re.fullmatch("[0-9a-f]{32}\n", wgtune.run("id", path).stdout)


def test_a_bundled_profile_has_the_identity_of_its_files(wgtune, root):
    from_files = wgtune.json("id", root / "profiles/transpose.json")
    assert wgtune.run("id", "transpose").stdout == from_files["identity"] + "\n"


def test_a_profile_saved_on_windows_in_any_folder_is_the_same(wgtune):
    plain = wgtune.profile('#include "n.h"\nint a;\n', options="-I inc")
    (wgtune.folder / "inc").mkdir()
    (wgtune.folder / "inc/n.h").write_text("int b;\n")
    plain.write_text(json.dumps(json.loads(plain.read_text()), indent=2))

    moved = wgtune.folder / "mes données"
    (moved / "inc").mkdir(parents=True)
    for name in ("mine.json", "mine.cl", "inc/n.h"):
        text = (wgtune.folder / name).read_text()
        (moved / name).write_text(text, encoding="utf-8-sig", newline="\r\n")

    before = wgtune.run("id", plain).stdout
    assert wgtune.run("id", moved / "mine.json").stdout == before
    (moved / "inc/n.h").write_text("int c;\n")
    assert wgtune.run("id", moved / "mine.json").stdout != before


def test_pinned_params_give_the_identity_of_that_build(wgtune):
    tuned = wgtune.profile("", params={"A": [1, 2], "B": [3, 4]}, constants={"radius": 1})
    fixed = wgtune.profile("", name="fixed", options="-D B=4 -DA=2")

    assert wgtune.run("id", tuned, "--set", "radius=5").stdout == wgtune.run("id", tuned).stdout
    pinned = wgtune.run("id", tuned, "--set", "A=2", "--set", "B=4")
    assert pinned.stdout == wgtune.run("id", fixed).stdout
    assert "2 builds are left" in wgtune.run("id", tuned, "--set", "A=2", status=2).stderr
    assert '"radius"?' in wgtune.run("id", tuned, "--set", "radus=2", status=2).stderr


def test_input_past_a_limit_is_refused(wgtune):
    many = wgtune.profile("", params={f"P{i}": [0, 1] for i in range(20)})
    long = wgtune.profile("", name="long", description="x" * 2**20)

    assert "more than 1000000 combinations" in wgtune.run("id", many, status=2).stderr
    assert "over the limit" in wgtune.run("id", long, status=2).stderr


def test_a_wrong_operand_says_what_to_do(wgtune):
    assert 'did you mean "transpose"?' in wgtune.run("id", "transpse", status=2).stderr
    assert "wgtune init" in wgtune.run("id", "blur.cl", status=2).stderr
