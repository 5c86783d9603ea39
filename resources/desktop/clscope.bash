_clscope() {
  local current=${COMP_WORDS[COMP_CWORD]} words=
  case ${COMP_WORDS[COMP_CWORD-1]} in
    --page) words='devices query kernel cache capture' ;;
    --colours) words='system light dark' ;;
    --device) words='gpu cpu' ;;
    *) [[ $current == -* ]] && words='--query --device --page --colours --size --screenshot --help --version' ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _clscope clscope
