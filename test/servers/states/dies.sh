# A server in a language that has no probe. It dies on its first call, or with the argument "blocks" waits for ever.
while read -r line; do
  id=${line##*\"id\":}
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18"}' ;;
    *tools/list*) result='{"tools":[{"name":"echo","annotations":{"readOnlyHint":true}}]}' ;;
    *tools/call*) [ "$1" = blocks ] && sleep 600; exit 3 ;;
    *notifications/*) continue ;;
    *) result='{}' ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":${id%\}},\"result\":$result}"
done
