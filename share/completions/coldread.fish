set -l commands demo check classify runs repairs findings mark export watch forget
set -l console "not __fish_seen_subcommand_from $commands"
set -l in __fish_seen_subcommand_from
set -l loads "not $in demo classify runs watch forget"

complete -c coldread -n $console -a "$commands"
complete -c coldread -n $console -l version -d 'Print the version'
complete -c coldread -l help -d 'Show help'
complete -c coldread -s C -l directory -xa '(__fish_complete_directories)' -d 'Run as if started there'
complete -c coldread -n $loads -l base -x -d 'Show what changed since a revision'
complete -c coldread -n $loads -l head -x -d 'End the diff at a revision'
complete -c coldread -n "$in demo" -l live -d 'Play a run forward'
complete -c coldread -n "$in demo" -l into -xa '(__fish_complete_directories)' -d 'Only build it there'
complete -c coldread -n "$in check runs repairs findings" -l json -d 'Print JSON'
complete -c coldread -n "$in runs" -l now -x -d 'Diagnose as of this moment'
complete -c coldread -n "$in runs" -l fail-on-attention -d 'Exit 1 if a run needs it'
complete -c coldread -n "$in mark" -l repair -d 'Judge the repair'
complete -c coldread -n "$in mark" -l note -x -d 'Record a note'
complete -c coldread -n "$in mark" -a 'CONFIRMED REFUTED NEEDS_EVIDENCE UNTRIAGED VERIFIED NOT_FIXED UNVERIFIED'
complete -c coldread -n "$in export" -l format -xa 'gate report packet call sarif markdown' -d 'What to write'
complete -c coldread -n "$in export" -l verdict -xa 'pass fail' -d 'Your word on the slice'
complete -c coldread -n "$in export" -s o -l output -r -d 'Replace this file'
