#compdef coldread

local -a common=('(-C --directory)'{-C,--directory}'[run as if started there]:directory:_directories' '--help[show help]')
local -a paths=('--base[show what changed since]:revision:' '--head[end the diff at]:revision:' '*:file:_files')
local json='--json[print JSON]'
local -a commands=(demo check classify runs repairs findings mark export watch forget)
local command=${${words[2,CURRENT-1]:*commands}[1]}

case $command in
demo) _arguments $common 1:command: '--live[play a run forward]' '--into[only build it there]:directory:_directories' ;;
check | repairs | findings) _arguments $common 1:command: $json $paths ;;
classify) _arguments $common 1:command: '2:file:_files' ;;
runs) _arguments $common 1:command: $json '--now[as of this moment]:time:' '--fail-on-attention[exit 1 if a run needs it]' ;;
mark)
    _arguments $common 1:command: '--repair[judge the repair]' '--note[record a note]:text:' 2:key: \
        '3:status:(CONFIRMED REFUTED NEEDS_EVIDENCE UNTRIAGED VERIFIED NOT_FIXED UNVERIFIED)' $paths
    ;;
export)
    _arguments $common 1:command: '--format[what to write]:format:(gate report packet call sarif markdown)' \
        '--verdict[your word on the slice]:verdict:(pass fail)' '(-o --output)'{-o,--output}'[replace this file]:file:_files' $paths
    ;;
watch | forget) _arguments $common 1:command: ;;
*) _arguments $common '--version[print the version]' "1: :{_alternative 'commands:command:($commands)' files:file:_files}" $paths ;;
esac
