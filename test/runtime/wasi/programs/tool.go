// Does what its arguments say to the paths among them, and prints a line for each.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func act(verb, path string) (string, error) {
	switch verb {
	case "cat":
		text, err := os.ReadFile(path)
		return string(text), err
	case "write":
		return "opened", os.WriteFile(path, nil, 0o666)
	}
	absolute, _ := filepath.Abs(path)
	return filepath.EvalSymlinks(absolute)
}

func main() {
	for _, path := range os.Args[2:] {
		line, err := act(os.Args[1], path)
		if err != nil {
			line = "failed"
		}
		fmt.Println(line)
	}
}
