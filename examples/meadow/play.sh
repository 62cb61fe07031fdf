#!/usr/bin/env bash
# Plays the demo in a real window and leaves screenshots and its saved files in FOLDER.
# Needs openbox, xdotool and ImageMagick.
#
#   xvfb-run -s "-screen 0 1280x800x24" examples/meadow/play.sh target/release/meadow FOLDER
set -euo pipefail
declare meadow window
meadow=$(realpath "$1")
mkdir -p "$2" && cd "$2" && rm -f meadow.toml meadow.maps.png meadow.ground.toml
# Seconds that are sure to hold a few frames. Raise it on a busy machine.
declare -i beat=${BEAT:-2}

openbox &
declare -i manager=$!
sleep 1
"$meadow" &
declare -i demo=$!
trap 'kill $demo $manager' EXIT
window=$(timeout 120 xdotool search --sync --onlyvisible --name '^Meadow$')

pause() { sleep $((beat * ${1:-1})); }
shot() { pause; import -window "$window" "$1.png"; }
press() { for key; do xdotool key "$key"; done; pause; }
point() { xdotool mousemove --window "$window" "$1" "$2"; pause; }
hold() { xdotool keydown "$1"; pause "$2"; xdotool keyup "$1"; }
drag() { point "$2" "$3"; xdotool mousedown "$1"; pause; point "$4" "$5"; xdotool mouseup "$1"; }
save() { press F5; pause; cp meadow.maps.png "$1.maps.png"; }
differ() { ! cmp -s "$1.maps.png" "$2.maps.png"; }

pause 5; shot 1-start; save untouched
press g; shot 2-wind
drag 1 400 200 400 420; hold s 3; shot 3-trail

press b; drag 1 300 200 600 160; shot 4-mown; save mown
differ untouched mown
press b; drag 1 300 200 600 160; shot 5-planted
press F9; shot 6-reloaded; save reloaded
cmp mown.maps.png reloaded.maps.png
press b; drag 1 500 230 520 230; shot 7-raised; save raised
grep -q rise meadow.ground.toml

xdotool windowsize "$window" 700 500; pause; shot 8-resized
xdotool windowminimize "$window"; pause
xdotool windowactivate --sync "$window"; shot 9-restored

xdotool key alt+F4
trap 'kill $manager' EXIT
wait $demo
echo "The demo steered, painted, saved, reloaded, resized and closed."
