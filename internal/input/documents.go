package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/charmap"
)

// Document is one YAML document or top-level JSON value.
type Document struct {
	// Text is the document as it was written, from its "---" if it has one.
	Text []byte
	// JSON is true if the whole file is JSON.
	JSON bool
	// Objects is empty for a document of comments, and has the items of a List.
	Objects []*Object
	// List is true if Objects were taken out of a wrapper.
	List bool

	// offset is the number of lines before the text that root was parsed from.
	offset int
	root   *yaml.Node
}

// lineError is a fault whose file is not known yet.
func lineError(line int, format string, args ...any) *Error {
	return &Error{Line: line, Err: fmt.Errorf(format, args...)}
}

// parse returns the documents that can be read, and the faults of the others.
func parse(text []byte) ([]*Document, []*Error) {
	trimmed := bytes.TrimSpace(text)
	if !bytes.HasPrefix(trimmed, []byte("{")) && !bytes.HasPrefix(trimmed, []byte("[")) {
		return parseYAML(text)
	}
	documents, jsonFault := parseJSON(text)
	if jsonFault == nil {
		return documents, nil
	}
	// YAML may open with a brace too.
	if documents, faults := parseYAML(text); faults == nil || documents != nil {
		return documents, faults
	}
	return documents, []*Error{jsonFault}
}

var (
	marker    = regexp.MustCompile(`^---(\s|$)`)
	preamble  = regexp.MustCompile(`^((%.*|[ \t]*#.*|\s*)(\n|$))*$`)
	yamlFault = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
)

// StartsWithMarker reports whether the text can follow another document as it is.
func (d *Document) StartsWithMarker() bool { return marker.Match(d.Text) }

// parseYAML cuts the text at its markers first, so that one broken document
// does not hide the others and each keeps its bytes.
func parseYAML(text []byte) (documents []*Document, faults []*Error) {
	add := func(chunk []byte, offset int) {
		d := &Document{Text: chunk, offset: offset}
		if fault := d.parseYAML(); fault != nil {
			fault.Line += offset
			faults = append(faults, fault)
		} else if len(chunk) > 0 {
			documents = append(documents, d)
		}
	}
	var start, startLine, at, lines int
	for line := range bytes.Lines(text) {
		if line[0] == '-' && marker.Match(line) {
			add(text[start:at], startLine)
			start, startLine = at, lines
		}
		at, lines = at+len(line), lines+1
	}
	add(text[start:], startLine)
	return documents, faults
}

func (d *Document) parseYAML() *Error {
	if bytes.Contains(d.Text[:min(len(d.Text), 1024)], []byte("%")) && preamble.Match(d.Text) {
		return nil
	}
	decoder := yaml.NewDecoder(bytes.NewReader(asUTF8(d.Text)))
	var root, next yaml.Node
	err := decoder.Decode(&root)
	if err == nil {
		d.root = root.Content[0]
		if err = decoder.Decode(&next); err == nil {
			return lineError(next.Line, `a second document must start with "---" on a line of its own`)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	line, reason := 1+bytes.Count(d.Text[:max(0, bytes.IndexFunc(d.Text, isControl))], []byte("\n")), err.Error()
	if m := yamlFault.FindStringSubmatch(reason); m != nil {
		if reason = m[2]; m[1] != "" {
			line, _ = strconv.Atoi(m[1])
		}
	}
	return lineError(line, "not valid YAML: %s", explain(reason))
}

// explain names the usual cause of the parser's least helpful complaint.
func explain(reason string) string {
	return strings.Replace(reason, "cannot start any token", "cannot start any token, such as a tab in the indentation", 1)
}

func isControl(r rune) bool { return r < ' ' && r != '\n' && r != '\r' && r != '\t' }

// asUTF8 takes what is not UTF-8 for Windows-1252, in which PowerShell's
// Set-Content saves. Every key that the rules read is ASCII either way.
func asUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	decoded, _ := charmap.Windows1252.NewDecoder().Bytes(text)
	return decoded
}
