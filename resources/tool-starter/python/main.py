# Arguments come as JSON on standard input, and the result goes as JSON to standard output.
# Standard error is shown as progress. To fail with a message, print {"error": "..."}.
import json
import sys

path = json.load(sys.stdin)["path"]
print(f"Counting {path}", file=sys.stderr)

with open(path, encoding="utf-8", errors="replace") as file:
    lines = file.readlines()
json.dump({"lines": len(lines), "words": sum(len(line.split()) for line in lines)}, sys.stdout)
