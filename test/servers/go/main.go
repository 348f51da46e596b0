// A stdio MCP server with no dependencies. Each faulty tool has a twin whose name ends in _fixed.
package main

import (
	"bufio"
	"encoding/json"
	"os"
	"sync"
	"time"
)

type object = map[string]any

type request struct {
	ID     json.RawMessage
	Method string
	Params struct{ Name, ProtocolVersion string }
}

var output sync.Mutex

func main() {
	if len(os.Args) > 1 && os.Args[1] == "wait-for-config" {
		go sweep()
		<-make(chan object) // stuck: start-up
	}
	if len(os.Args) > 1 && os.Args[1] == "serial" {
		serve(handle)
		return
	}
	// More of these wait for work than any test makes calls, and none of them is the fault.
	for i := 0; i < 8; i++ {
		go work()
		go sweep()
	}
	closed := make(chan bool)
	go func() {
		serve(func(message request) { go handle(message) })
		close(closed)
	}()
	<-closed
}

func sweep() {
	for {
		time.Sleep(time.Minute)
	}
}

func serve(dispatch func(request)) {
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var message request
		if json.Unmarshal(lines.Bytes(), &message) == nil && message.ID != nil {
			dispatch(message)
		}
	}
}

func handle(message request) {
	reply := object{"jsonrpc": "2.0", "id": message.ID}
	switch message.Method {
	case "initialize":
		reply["result"] = object{
			"protocolVersion": message.Params.ProtocolVersion,
			"capabilities":    object{"tools": object{}},
			"serverInfo":      object{"name": "notes", "version": "1.0.0"},
		}
	case "ping":
		reply["result"] = object{}
	case "tools/list":
		list := []object{}
		for name := range tools {
			list = append(list, object{"name": name, "inputSchema": object{"type": "object"}})
		}
		reply["result"] = object{"tools": list}
	case "tools/call":
		tools[message.Params.Name]()
		reply["result"] = object{"content": []object{{"type": "text", "text": "done"}}}
	default:
		reply["error"] = object{"code": -32601, "message": "Method not found"}
	}
	output.Lock()
	defer output.Unlock()
	json.NewEncoder(os.Stdout).Encode(reply)
}
