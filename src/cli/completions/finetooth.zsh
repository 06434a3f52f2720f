#compdef finetooth
# Completion for zsh. finetooth itself says what may follow: see `finetooth completions --help`.
_finetooth() {
  local -a answer candidates
  answer=("${(@f)$(finetooth __complete -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  case $answer[1] in
    files) compset -P '--[^=]#='; _files ;;
    folders) compset -P '--[^=]#='; _files -/ ;;
    words)
      candidates=("${(@)answer[2,-1]/$'\t'/:}")
      _describe finetooth candidates
      ;;
  esac
}

# Loaded from fpath, this file is itself the function.
if [[ $funcstack[1] == _finetooth ]]; then _finetooth "$@"; else compdef _finetooth finetooth; fi
