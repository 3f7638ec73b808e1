package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
)

const (
	// An open object is given up once it is longer than any record, and so can only be an export's wrapping.
	maxWrapping = 1 << 20
	maxRecord   = 16 << 20
	// maxQuoting is how many times a record may have been put into a string.
	maxQuoting = 4
	maxDepth   = 1000
)

// found is a line or an event, and where it starts.
type found struct {
	start int
	line  *line
	event *event
}

// frame is an object whose end has not been read.
type frame struct {
	start int
	// hasMessage and hasAuditID are true once it has had the key that a record has.
	hasMessage, hasAuditID bool
}

// finder picks the records out of a stream, wherever an export has put them, as objects or as strings.
// A JSON decoder cannot: logs have prefixes and cut lines, and an export may be one value of a gigabyte.
type finder struct {
	visit   func(found)
	quoting int

	// buffer holds the stream from the offset base on, and next is the offset of the first byte not yet looked at.
	buffer     []byte
	base, next int
	open       []frame
	// quote is the offset after the opening quote of the current string, or 0 outside of one.
	quote    int
	previous byte
	// held are within an open object. If that turns out to be a record, they are only its users' text.
	held []found

	lineCount
	err error
}

// lineCount counts the lines that have text, and those of them that belong to no record or its wrapping.
type lineCount struct {
	number, lines, skipped int
	hasText, hasRecord     bool
	notReady               int
}

// Write reads the next part of the stream.
func (f *finder) Write(part []byte) (int, error) {
	f.buffer = append(f.buffer, part...)
	for end := f.base + len(f.buffer); f.next < end && f.err == nil; {
		if f.quote == 0 {
			f.structure(f.buffer[f.next-f.base])
		} else if !f.text() {
			break
		}
	}
	f.shed()
	return len(part), f.err
}

// end closes the stream.
func (f *finder) end() error {
	f.abandon()
	f.endLine()
	return f.err
}

func (f *finder) structure(b byte) {
	f.next++
	switch b {
	case '\n':
		f.endLine()
		return
	case ' ', '\t', '\r':
		return
	case '"':
		f.quote = f.next
	case '{':
		if f.previous != ':' && f.previous != ',' && f.previous != '[' || len(f.open) == maxDepth {
			f.abandon()
		}
		f.open = append(f.open, frame{start: f.next - 1})
	case '}':
		f.endObject()
	}
	f.previous = b
	f.hasText = f.hasText || b != '[' && b != ']'
}

// text reads on within a string, and returns false if it needs more of the stream.
func (f *finder) text() bool {
	rest := f.buffer[f.next-f.base:]
	for at := 0; at < len(rest); at++ {
		switch rest[at] {
		case '\\':
			if at+1 == len(rest) {
				f.next += at
				return false
			}
			if rest[at+1] != '\n' {
				at++
			}
		case '"':
			f.next += at + 1
			f.endString()
			return true
		case '\n':
			// JSON has no such string, so the line was cut, or is prose.
			f.next += at
			f.abandon()
			return true
		}
	}
	f.next += len(rest)
	return false
}

func (f *finder) endString() {
	start := f.quote - 1
	f.quote = 0
	if start < f.base {
		return
	}
	quoted := f.buffer[start-f.base : f.next-f.base]
	switch word := string(quoted); {
	case word == `"msg"` && len(f.open) > 0:
		f.open[len(f.open)-1].hasMessage = true
	case len(f.open) > 0 && slices.Contains(eventKeys(), word[1:len(word)-1]):
		f.open[len(f.open)-1].hasAuditID = true
	case len(quoted) > 2 && quoted[1] == 0:
		word = strings.ReplaceAll(word, "\x00", "")
		if strings.Contains(word, "msg") || strings.Contains(word, "auditID") {
			f.failEncoding()
		}
	case f.quoting < maxQuoting && hasQuotedKey(quoted):
		f.search(start, quoted)
	}
}

// eventKeys mark an audit event, as the API server, AKS and GKE write one.
func eventKeys() []string { return []string{"auditID", "AuditId", "protoPayload"} }

func hasQuotedKey(quoted []byte) bool {
	return bytes.IndexByte(quoted, '\\') >= 0 && slices.ContainsFunc(append(eventKeys(), "msg"), func(key string) bool {
		return bytes.Contains(quoted, []byte(key+`\`))
	})
}

func (f *finder) search(start int, quoted []byte) {
	var text string
	if json.Unmarshal(quoted, &text) != nil {
		return
	}
	inner := finder{quoting: f.quoting + 1, visit: func(r found) { f.hold(start, quoted, r) }}
	_, _ = io.WriteString(&inner, text)
	if inner.end() != nil {
		f.failEncoding()
	}
}

func (f *finder) endObject() {
	if len(f.open) == 0 {
		return
	}
	object := f.open[len(f.open)-1]
	f.open = f.open[:len(f.open)-1]
	text := f.buffer[object.start-f.base : f.next-f.base]
	var r found
	if object.hasAuditID {
		r.event = parseEvent(text)
	} else if object.hasMessage {
		r.line = parseLine(text)
	}
	if r.event != nil || r.line != nil {
		f.held = f.held[:f.heldBefore(object.start)]
		f.hold(object.start, text, r)
	}
	if len(f.open) == 0 {
		f.release(f.next)
	}
}

func (f *finder) hold(start int, text []byte, r found) {
	if !input.IsText(text) {
		f.failEncoding()
		return
	}
	r.start = start
	f.held = append(f.held, r)
	f.hasRecord = true
}

func (f *finder) heldBefore(offset int) int {
	count, _ := slices.BinarySearchFunc(f.held, offset, func(r found, offset int) int { return cmp.Compare(r.start, offset) })
	return count
}

func (f *finder) release(before int) {
	count := f.heldBefore(before)
	for _, r := range f.held[:count] {
		f.visit(r)
	}
	f.held = slices.Delete(f.held, 0, count)
}

// abandon gives up what is open, which will never be closed.
func (f *finder) abandon() {
	f.open, f.quote = f.open[:0], 0
	f.release(f.next)
	if f.notReady > 0 {
		f.settle()
	}
}

// shed lets go of what no record can need.
func (f *finder) shed() {
	for len(f.open) > 0 {
		outer, limit := f.open[0], maxWrapping
		if outer.hasMessage || outer.hasAuditID {
			limit = maxRecord
		}
		if f.next-outer.start <= limit {
			break
		}
		f.open = f.open[1:]
	}
	keep := f.next
	if len(f.open) > 0 {
		keep = f.open[0].start
	} else if f.quote > f.base && f.next-f.quote <= maxRecord {
		keep = f.quote - 1
	}
	f.release(keep)
	if keep > f.base {
		f.buffer = slices.Delete(f.buffer, 0, keep-f.base)
		f.base = keep
	}
}

func (f *finder) endLine() {
	f.number++
	if f.hasText {
		f.lines++
		f.notReady++
	}
	f.hasText = false
	if len(f.open) == 0 {
		f.settle()
	}
}

func (c *lineCount) settle() {
	if !c.hasRecord {
		c.skipped += c.notReady
	}
	c.notReady, c.hasRecord = 0, false
}

func (f *finder) failEncoding() { f.err = fmt.Errorf("line %d is %w", f.number+1, input.ErrEncoding) }
