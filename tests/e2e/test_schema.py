"""Every kind of results file follows docs/results.schema.json, which leaves none of its keys out."""

import json
import shutil

import jsonschema
from harness import ROOT, STAND_IN, Case, main


class Schema(Case):
    def setUp(self):
        super().setUp()
        schema = json.loads((ROOT / "docs/results.schema.json").read_text())
        jsonschema.Draft202012Validator.check_schema(schema)
        for record in (schema, *schema["$defs"].values()):
            if "required" in record:
                record["additionalProperties"] = False
        self.validator = jsonschema.Draft202012Validator(schema)
        shutil.copytree(ROOT / "fixtures/example", self.dir, dirs_exist_ok=True)

    def valid(self, *args) -> dict:
        results = self.results(*args, status=None)
        self.validator.validate(results)
        return results

    def test_sweeps_imports_and_captures(self):
        self.write("shaders/broken.frag", "#version 100\noops\n")
        self.write("shaders/empty.frag", "")
        results = self.valid("run")
        for key in ("results", "skipped", "findings", "captures", "workloads", "listings"):
            self.assertTrue(results[key], key)
        self.assertTrue(self.valid("run", "--shard", "1/2")["shard"])
        self.valid("run", "--malioc", STAND_IN, "--core", "Mali-G52")
        self.valid("import", ROOT / "fixtures/reports")
        self.valid("capture", "captures/forest.csv", "--core", "Mali-G76")

        results["results"][0]["status"] = "fine"
        self.assertFalse(self.validator.is_valid(results))

    def test_comparisons_and_history(self):
        self.sc("run", "--report", "json=old.json")
        self.sc("check", "--baseline", "baseline.json", "--update")
        self.sc("history", "add", "old.json", "--history", "nights.db", "--date", "2030-01-01")
        sky = self.dir / "shaders/scene/sky.frag"
        sky.write_text(sky.read_text().replace("normalize(direction)", "normalize(sin(tan(direction)))"))
        self.assertTrue(self.valid("run", "--history", "nights.db", "--report", "json=new.json")["history"]["steps"])
        self.assertTrue(self.valid("diff", "old.json", "new.json")["changes"])
        self.assertTrue(self.valid("check", "--baseline", "baseline.json")["changes"])


main()
