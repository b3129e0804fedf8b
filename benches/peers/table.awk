# Turns lines of "CONTESTANT SCENE MILLISECONDS" into the table of scripts/compare.

function net(contestant, scene) {
    return best[contestant, scene] - best[contestant, "empty"]
}

function ratio(theirs, scene,    ours) {
    if (scene == "empty")
        return "-"
    ours = net("quadrille", scene)
    return theirs > 0 && ours > 0 ? sprintf("%.1fx", theirs / ours) : "noise"
}

!seen_contestant[$1]++ { contestants[++contestant_count] = $1 }
!seen_scene[$2]++ { scenes[++scene_count] = $2 }
!(($1, $2) in best) || $3 + 0 < best[$1, $2] { best[$1, $2] = $3 + 0 }

END {
    printf "%-14s", "scene"
    for (c = 1; c <= contestant_count; c++)
        printf "%10s", contestants[c]
    printf "%12s%10s\n", "vs default", "vs best"

    for (s = 1; s <= scene_count; s++) {
        scene = scenes[s]
        default_time = best_time = net("macroquad", scene)
        printf "%-14s", scene
        for (c = 1; c <= contestant_count; c++) {
            name = contestants[c]
            ran = (name, scene) in best
            printf "%10s", ran ? sprintf("%.2f", best[name, scene]) : "-"
            if (ran && name != "quadrille" && net(name, scene) < best_time)
                best_time = net(name, scene)
        }
        printf "%12s%10s\n", ratio(default_time, scene), ratio(best_time, scene)
    }

    print "Ratios are macroquad's time over Quadrille's, each less its own empty frame."
    print "The mq- columns are macroquad tuned for the scene; \"vs best\" takes the fastest."
}
