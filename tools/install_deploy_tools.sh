#!/bin/sh
# The tests run deploy/nginx.conf in nginx, and have Compose read deploy/compose.yaml. Neither needs a Docker engine.
set -eu

PATH=$PATH:/usr/sbin
missing=$(for program in nginx docker-compose openssl; do command -v $program >/dev/null || echo $program; done)
if [ -z "$missing" ]; then
    exit 0
fi
if ! command -v apt-get >/dev/null; then
    echo Missing: $missing. Install them, and run this again. >&2
    exit 1
fi

sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
