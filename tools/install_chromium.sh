#!/bin/sh
# The browser tests need Chromium, and fonts for the scripts that they select text in.
set -eu

for program in "${CHROMIUM:-chromium-headless-shell}" chromium chromium-browser google-chrome; do
    command -v "$program" >/dev/null && exit 0
done

if ! command -v apt-get >/dev/null; then
    echo "Missing: Chromium or Chrome. Install one, and set CHROMIUM to its path if it is not on PATH." >&2
    exit 1
fi

sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
packages="fonts-noto-core fonts-noto-color-emoji"
if grep -qi '^ID.*ubuntu' /etc/os-release; then
    # Ubuntu's Chromium is a snap, which runs neither in containers nor on files in /tmp.
    .venv/bin/playwright install --with-deps chromium
else
    packages="chromium-headless-shell $packages"
fi
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
