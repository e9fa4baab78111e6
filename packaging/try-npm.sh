#!/usr/bin/env bash
# Installs a release's npm packages for this machine in an empty project, and tries them there.
#
#   packaging/try-npm.sh dist/VERSION
set -euo pipefail
packaging=$(cd "$(dirname "$0")" && pwd)
release=$(cd "$1" && pwd)
version=${release##*/}
platform=$(node -p 'process.platform + "-" + process.arch')
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"

export npm_config_offline=true npm_config_audit=false npm_config_fund=false
echo '{"private": true}' >package.json
npm install --save-dev "$release/e2e-review-$version.tgz" "$release/e2e-review-$platform-$version.tgz"
"$packaging/try.sh" "$version" npx e2e-review

# What the docs tell users to copy is there, and the MCP server starts as they say to register it.
installed=node_modules/e2e-review
ls $installed/SKILL.md $installed/packaging/action/workflow.yml
node -e '
  const page = fs.readFileSync(process.argv[1], "utf8");
  const { command, args } = JSON.parse(page.match(/^.*mcpServers.*$/m)[0]).mcpServers["e2e-review"];
  const server = child_process.spawn([command, ...args].join(" "), { shell: true, stdio: ["pipe", "pipe", "inherit"] });
  process.exitCode = 1;
  server.stdout.once("data", (answer) => {
    assert.deepEqual(JSON.parse(answer).result, {});
    process.exitCode = 0;
    server.stdin.end();
  });
  server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }) + "\n");
' $installed/docs/agents.md

rm -r node_modules/@e2e-review
status=0
npx e2e-review scan 2>complaint || status=$?
[[ $status == 2 ]] || { echo "without its binary, the launcher exits with $status" >&2; exit 1; }
grep -q 'npm install --include=optional' complaint
