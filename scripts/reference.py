"""Write results/reference.json, the run that pins behaviour."""

import json
from pathlib import Path

import arena

RUN_FIELDS = ("seed", "tournaments", "hands", "decisions", "fingerprint")
AGENT_FIELDS = ("name", "prize", "roi", "roi_low", "roi_high")


def main() -> None:
    result = arena.run(seed=1, out=False).to_dict()
    summary = {key: result[key] for key in RUN_FIELDS}
    summary["agents"] = [{key: agent[key] for key in AGENT_FIELDS} for agent in result["agents"]]
    path = Path(__file__).parents[1] / "results" / "reference.json"
    path.write_text(json.dumps(summary, indent=1) + "\n")


if __name__ == "__main__":
    main()
