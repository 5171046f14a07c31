# shellcheck shell=bash
_coldread() {
    local commands='demo check classify runs repairs findings mark export watch forget'
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' word words=''
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ -n $command || " $commands " != *" $word "* ]] || command=$word
    done

    case $previous in
    --format) words='gate report packet call sarif markdown' ;;
    --verdict) words='pass fail' ;;
    --base | --head) words="HEAD $(git for-each-ref --format='%(refname:short)' 2>/dev/null | tr -cd 'A-Za-z0-9._/\n-')" ;;
    -C | --directory | --into | -o | --output | --note | --now) return ;;
    *)
        case $command:$current in
        :-*) words='--base --head --version' ;;
        demo:-*) words='--live --into' ;;
        check:-* | repairs:-* | findings:-*) words='--json --base --head' ;;
        runs:-*) words='--json --now --fail-on-attention' ;;
        mark:-*) words='--repair --note --base --head' ;;
        export:-*) words='--format --verdict --output --base --head' ;;
        mark:?*) words='CONFIRMED REFUTED NEEDS_EVIDENCE UNTRIAGED VERIFIED NOT_FIXED UNVERIFIED' ;;
        :*) words=$commands ;;
        esac
        [[ $current != -* ]] || words+=' --directory --help'
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _coldread coldread
