package main

import (
	"os/exec"
	"runtime"
	"strings"
	"sync"
)

var tools = map[string]func(){
	"save":         func() { notes.save(notes.count) },
	"save_fixed":   func() { notes.save(func() int { return notes.total }) },
	"index":        func() { index(false) },
	"index_fixed":  func() { index(true) },
	"search":       func() { search(2) },
	"search_fixed": func() { search(1) },
	"tag":          func() { tag(nil) },
	"tag_fixed":    func() { tag(map[string]int{}) },
	"export":       func() { export("600") },
	"export_fixed": func() { export("0") },
}

// One run tries all of the sound twins.
func init() {
	tools["every_twin"] = func() {
		for name, tool := range tools {
			// Windows has no sleep program.
			if strings.HasSuffix(name, "_fixed") && (name != "export_fixed" || runtime.GOOS != "windows") {
				tool()
			}
		}
	}
}

type store struct {
	mutex sync.Mutex
	total int
}

var notes store

func (s *store) save(count func() int) {
	s.mutex.Lock() // stuck: behind the first call
	defer s.mutex.Unlock()
	s.total = count() + 1
}

func (s *store) count() int {
	s.mutex.Lock() // stuck: locked twice
	defer s.mutex.Unlock()
	return s.total
}

var jobs = make(chan func())

func work() {
	for job := range jobs {
		job()
	}
}

func index(report bool) {
	indexed := make(chan bool)
	jobs <- func() {
		if report {
			close(indexed)
		}
	}
	<-indexed // stuck: never closed
}

func search(step uint) {
	for page := uint(0); page != 7; page += step { // stuck: steps over the end
	}
}

func tag(counts map[string]int) {
	counts["new"]++ // stuck: no map
}

func export(seconds string) {
	exec.Command("sleep", seconds).Run() // stuck: the child
}
