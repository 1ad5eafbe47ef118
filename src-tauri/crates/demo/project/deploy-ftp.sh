#!/bin/sh
# Uploads the shop by hand. CI has deployed it since 1.4.0.
set -eu

lftp -e "mirror --reverse src /shop; quit" "$FTP_HOST"
