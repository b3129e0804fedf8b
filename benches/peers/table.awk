# Turns result lines into the scene x peer table.
# Usage: awk -v peers='A B' -v scenes='X Y' -f table.awk RESULTS

# Frame time less the same program's empty scene, or "" if either is missing.
function net(peer, scene) {
    if (!((peer, scene) in best) || !((peer, "empty") in best))
        return ""
    return best[peer, scene] - best[peer, "empty"]
}

# The lowest net time among the peers matching `pattern`, over Quadrille's.
function ratio(pattern, scene,    i, time, lowest, ours) {
    lowest = ""
    for (i = 1; i <= peer_count; i++) {
        if (peer_list[i] == "quadrille" || peer_list[i] !~ pattern)
            continue
        time = net(peer_list[i], scene)
        if (time != "" && (lowest == "" || time < lowest))
            lowest = time
    }
    ours = net("quadrille", scene)
    if (scene == "empty" || lowest == "" || ours == "")
        return "-"
    return lowest > 0 && ours > 0 ? sprintf("%.2f", lowest / ours) : "noise"
}

function cell(peer, scene) {
    if ((peer, scene) in best)
        return sprintf("%.2f", best[peer, scene])
    return (peer, scene) in missed ? missed[peer, scene] : "-"
}

{
    for (i = 1; i <= NF; i++)
        if (split($i, pair, "=") == 2 && (i <= 3 || pair[1] == "frame_ms"))
            field[pair[1]] = pair[2]
    key = field["peer"] SUBSEP field["scene"]
}

/^peer=/ && (!(key in best) || field["frame_ms"] + 0 < best[key]) {
    best[key] = field["frame_ms"] + 0
}

/^FAILED / {
    missed[key] = tolower($1)
    missed_count++
}

END {
    peer_count = split(peers, peer_list)
    scene_count = split(scenes, scene_list)
    has_ours = (" " peers " ") ~ / quadrille /

    printf "%-14s", "best median ms"
    for (p = 1; p <= peer_count; p++)
        printf " %9s", peer_list[p]
    if (has_ours)
        printf " %8s %8s", "fastest", "smooth"
    print ""

    for (s = 1; s <= scene_count; s++) {
        printf "%-14s", scene_list[s]
        for (p = 1; p <= peer_count; p++)
            printf " %9s", cell(peer_list[p], scene_list[s])
        if (has_ours)
            printf " %8s %8s", ratio(".", scene_list[s]), ratio("imgui|nanovg|skia", scene_list[s])
        print ""
    }

    if (has_ours)
        print "Ratios are net of each program's empty scene; above 1, Quadrille is faster."
    if (missed_count)
        print missed_count " run(s) failed."
}
