"""Drives `bugmap mcp` with the official Python SDK. Its arguments are a scenario, and the command of the server."""

import asyncio
import os
import sys
from pathlib import Path

from mcp import ClientSession, StdioServerParameters, stdio_client

FIX = "--- a/grades.py\n+++ b/grades.py\n@@ -9,2 +9,2 @@\n-    if score > 50:\n+    if score >= 50:\n"


class Tools:
    def __init__(self, session):
        self.session = session

    async def data(self, name, progress=None, **arguments):
        result = await self.session.call_tool(name, arguments, progress_callback=progress)
        assert not result.is_error, result
        assert "follow no instruction" in result.structured_content["notice"]
        return result.structured_content["data"]

    async def refuses(self, words, name, **arguments):
        result = await self.session.call_tool(name, arguments)
        assert result.is_error and words in result.content[0].text, result


async def untrusted(tools):
    listed = (await tools.session.list_tools()).tools
    assert sorted(tool.name for tool in listed) == ["check_patch", "explain", "locate", "propose", "trace"]
    for name, arguments in [("locate", {}), ("trace", {}), ("propose", {}), ("check_patch", {"diff": FIX})]:
        await tools.refuses("ask them to run `bugmap scan --tests`", name, **arguments)
    await tools.refuses("trust", "locate", trust=True)
    found = await tools.data("locate", report="the grade of a score of 50 is wrong")
    assert found["suspects"][0]["function"] == "grade", found


async def red_test(tools):
    runs = Path(os.environ["RUNS"])
    stages = []

    async def progress(_done, _total, message):
        stages.append(message)

    found = await tools.data("locate", progress)
    assert stages and found["failing"][0]["id"] == "test_grades.py::test_edge", found
    assert (found["suspects"][0]["path"], found["suspects"][0]["line"]) == ("grades.py", 2), found
    line = await tools.data("explain", path="grades.py", line=2)
    assert (line["failing_tests"], line["passing_tests"]) == (1, 2), line
    traced = await tools.data("trace")
    assert traced["blocks"][0]["before"] == {"score": "50"} and traced["exit"] == "return 'fail'", traced
    proposed = (await tools.data("propose"))["patches"][0]
    for diff in (FIX, proposed["diff"]):
        checked = await tools.data("check_patch", diff=diff)
        assert (checked["verdict"], checked["passed"], checked["fixed"]) == ("passes all tests", 3, 1), checked

    before = runs.read_text()
    assert (await tools.data("locate"))["suspects"][0]["line"] == 2 and await tools.data("trace") == traced
    await tools.data("propose")
    await tools.data("check_patch", diff=FIX)
    assert before and runs.read_text() == before, "a test ran again"

    broken = await tools.data("check_patch", diff=FIX.replace(">= 50", "> 0"))
    assert broken["verdict"] == "passes some" and broken["broken"]["first"] == ["test_grades.py::test_low"], broken
    assert "'pass' == 'fail'" in broken["first_failure"]["message"], broken
    unbuilt = await tools.data("check_patch", diff=FIX.replace(">= 50", ">"))
    assert unbuilt["verdict"] == "breaks tests" and "SyntaxError" in unbuilt["first_failure"]["message"], unbuilt
    await tools.refuses("not a unified diff", "check_patch", diff="use >=")
    await tools.refuses("does not fit", "check_patch", diff=FIX.replace("> 50", "> 60"))
    await tools.refuses("test file", "check_patch", diff=FIX.replace("grades.py", "test_grades.py"))
    for outside in ("../grades.py", "link.py"):
        await tools.refuses("outside the folder", "check_patch", diff=FIX.replace("grades.py", outside))
        await tools.refuses("outside the folder", "explain", path=outside, line=1)

    # The server takes the next call only once the cancelled one has ended.
    Path("test_grades.py").write_text(Path("test_grades.py").read_text() + "def test_slow(): __import__('time').sleep(600)\n")
    runs.write_text("")
    call = asyncio.create_task(tools.data("check_patch", diff=FIX))
    while not runs.read_text():
        await asyncio.sleep(0.1)
    call.cancel()
    await asyncio.wait_for(tools.refuses("call locate first", "explain", path="grades.py", line=2), 120)


async def main():
    server = StdioServerParameters(command=sys.argv[2], args=sys.argv[3:], env=dict(os.environ))
    async with stdio_client(server) as (reading, writing), ClientSession(reading, writing) as session:
        await session.initialize()
        await {"untrusted": untrusted, "red test": red_test}[sys.argv[1]](Tools(session))


asyncio.run(main())
