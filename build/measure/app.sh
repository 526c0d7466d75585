#!/usr/bin/env bash
# Times scrolling, the map during a scan, and cancelling, in Chromium. Arguments go to Playwright: try --grep.
set -euo pipefail
cd "$(dirname "$0")/../../frontend"
exec npx playwright test --project timings "$@"
