# Completion for bash. finetooth itself says what may follow: see `finetooth completions --help`.
_finetooth() {
  local words answer current=$2
  # COMP_WORDS is also cut at = and :, which belong to words such as --format=csv and s3://bucket.
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} == [[:blank:]] ]] && words+=("")
  mapfile -t answer < <(finetooth __complete -- "${words[@]:1}" 2>/dev/null)

  COMPREPLY=()
  case ${answer[0]} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    words)
      local candidate kept=${words[-1]%"$current"}
      for candidate in "${answer[@]:1}"; do
        candidate=${candidate%%$'\t'*}
        COMPREPLY+=("${candidate#"$kept"}")
      done
      ;;
  esac
}
complete -F _finetooth finetooth
