package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"

	yamlv3 "go.yaml.in/yaml/v3"
)

// MaxFileBytes limits a config or a manifest file, after decompression.
const MaxFileBytes = 128 << 20

var errTooLarge = fmt.Errorf("is above the limit of %d MiB; split it", MaxFileBytes>>20)

// Document is one YAML document, or one top-level JSON value.
type Document struct {
	File string
	// Text is the document as it was written, from its "---" if it has one.
	Text []byte
	JSON bool
	// List is true if its objects are in a wrapper.
	List bool

	linesBefore int
	root        *yamlv3.Node
}

var marker = regexp.MustCompile(`^---(\s|$)`)

// StartsWithMarker reports whether the text can follow another document as it is.
func (d *Document) StartsWithMarker() bool { return marker.Match(d.Text) }

// IsBlank reports whether the document has nothing but comments.
func (d *Document) IsBlank() bool { return !d.JSON && (d.root == nil || d.root.ShortTag() == "!!null") }

// IsArray reports whether the document is a bare list of objects.
func (d *Document) IsArray() bool {
	return bytes.HasPrefix(bytes.TrimSpace(d.Text), []byte("[")) || d.root != nil && d.root.Kind == yamlv3.SequenceNode
}

func (d *Document) errorf(line int, format string, args ...any) *Error {
	return &Error{File: d.File, Line: d.linesBefore + line, Err: fmt.Errorf(format, args...)}
}

// part returns the document that is a piece of this one's text.
func (d *Document) part(text []byte, linesBefore int) *Document {
	return &Document{File: d.File, Text: text, JSON: d.JSON, linesBefore: d.linesBefore + linesBefore}
}

// eachDocument cuts a file at its markers, as kubectl does. kubectl's own reader would lose the line numbers and the bytes.
func eachDocument(path string, stdin io.Reader, visit func(*Document)) *Error {
	if info, err := os.Stat(path); path != Stdin && err == nil && info.Size() > MaxFileBytes {
		return fileError(path, errTooLarge)
	}
	d, lines, size := &Document{File: path}, 0, 0
	problem := Stream(path, stdin, func(r io.Reader) error {
		return EachLine(r, MaxFileBytes, func(_ int, text []byte) error {
			size += len(text)
			if size > MaxFileBytes {
				return errTooLarge
			}
			if !bytes.HasSuffix(text, []byte("\n")) {
				text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
			}
			for line := range bytes.Lines(text) {
				if line[0] == '-' && marker.Match(line) && d.Text != nil {
					visit(d)
					d = &Document{File: path, linesBefore: lines}
				}
				d.Text = append(d.Text, line...)
				lines++
			}
			return nil
		})
	})
	if problem == nil && d.Text != nil {
		visit(d)
	}
	return problem
}

// jsonValues cuts a document that is a stream of JSON values, and is nil for any other.
func (d *Document) jsonValues() []*Document {
	if trimmed := bytes.TrimSpace(d.Text); len(trimmed) == 0 || trimmed[0] != '{' && trimmed[0] != '[' || !IsText(trimmed) {
		return nil
	}
	var values []*Document
	decoder := json.NewDecoder(bytes.NewReader(d.Text))
	for start, lines := 0, 0; start < len(d.Text); {
		if decoder.Decode(new(json.RawMessage)) != nil {
			return nil
		}
		end := len(d.Text) - len(bytes.TrimLeft(d.Text[decoder.InputOffset():], " \t\r\n"))
		value := d.part(d.Text[start:end], lines)
		value.JSON = true
		values = append(values, value)
		start, lines = end, lines+bytes.Count(value.Text, []byte("\n"))
	}
	return values
}

var (
	dumpedList = regexp.MustCompile(`(?s)^(?:---\s*)?(?:apiVersion: v1\r?\n)?(?:kind: List\r?\n)?items:\r?\n(- .*?\n)(?:kind: List\r?\n)?(?:metadata:[^\n]*\n(?: [^\n]*\n)*)?$`)
	anchor     = regexp.MustCompile(`(?m)(^\s*-|:) +&\w`)
)

// dumpedItems cuts a large List, as `kubectl get -o yaml` prints one, into its items. Parsing takes sixty times a text's size.
func (d *Document) dumpedItems() []*Document {
	if len(d.Text) < 1<<20 {
		return nil
	}
	span := dumpedList.FindSubmatchIndex(d.Text)
	if span == nil || anchor.Match(d.Text) {
		return nil
	}
	var items []*Document
	lines := bytes.Count(d.Text[:span[2]], []byte("\n"))
	for rest := d.Text[span[2]:span[3]]; len(rest) > 0; {
		end := cmp.Or(bytes.Index(rest, []byte("\n- "))+1, len(rest))
		items = append(items, d.part(rest[:end], lines))
		rest, lines = rest[end:], lines+bytes.Count(rest[:end], []byte("\n"))
	}
	return items
}
