"""Describes the Python that runs it. It imports nothing of the project's."""

import sys

sys.path[:] = [entry for entry in sys.path if entry]

import importlib.util  # noqa: E402
import json  # noqa: E402
import os  # noqa: E402
import site  # noqa: E402

folders = [sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix, *sys.path]
link = sys.executable
for _ in range(20):
    folders.append(os.path.dirname(link))
    if not os.path.islink(link):
        break
    link = os.path.normpath(os.path.join(os.path.dirname(link), os.readlink(link)))
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        folders += [place if os.path.isdir(place) else place + ".py" for place in getattr(module, "MAPPING", {}).values()]
folders += [os.path.realpath(folder) for folder in folders]

try:
    with open(os.path.join(sys.prefix, "pyvenv.cfg")) as settings:
        made_by_uv = any(line.startswith("uv =") for line in settings)
except OSError:
    made_by_uv = False

answer = {
    "executable": sys.executable,
    "version": sys.version_info[:2],
    "prefix": sys.prefix,
    "folders": sorted({folder for folder in folders if os.path.exists(folder)}),
    "user_base": site.getuserbase() if site.ENABLE_USER_SITE else "",
    "has_pytest": importlib.util.find_spec("pytest") is not None,
    "has_django": importlib.util.find_spec("django") is not None,
    "made_by_uv": made_by_uv,
    "in_workspace": os.path.exists(os.path.join(os.path.dirname(sys.prefix), "uv.lock")),
}
print("\n" + json.dumps(answer))
