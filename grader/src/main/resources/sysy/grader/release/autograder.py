"""Classroom 50 runs this in the student's checkout. It leaves result.json and report.html there."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

kit = Path(__file__).resolve().parent
with tempfile.TemporaryDirectory() as reports:
    grader = ["java", f"-Dkit.root={kit}", "-cp", str(kit / "grader.jar"), "sysy.grader.cli.Grader"]
    status = subprocess.run(grader + ["grade", ".", "--out", reports, "--pages", "0", "--classroom50", "result.json"]).returncode
    if status == 0:
        Path("report.html").unlink(missing_ok=True)
        shutil.copy(Path(reports, "report.html"), "report.html")
sys.exit(status)
