"""Checks TOML files, or each line of JSON Lines files, against a JSON Schema: validate.py SCHEMA FILE..."""

import json
import sys
import tomllib
from pathlib import Path

import jsonschema

schema, *files = map(Path, sys.argv[1:])
for file in files:
    text = file.read_text(encoding="utf-8")
    # JSON has no dates, so editors compare TOML's as text.
    lines = [json.dumps(tomllib.loads(text), default=str)] if file.suffix == ".toml" else text.splitlines()
    assert lines, f"{file} is empty"
    for line in lines:
        jsonschema.validate(json.loads(line), json.loads(schema.read_text(encoding="utf-8")))
