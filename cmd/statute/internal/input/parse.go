package input

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

const (
	// notText stands in for bytes that are not UTF-8, so that the parser can say where they are.
	notText = "\U0010fffd"
	// aliasAllowance is how many bytes a file's aliases may expand to, beside ten times its own.
	aliasAllowance = 4 << 20
	nodeBytes      = 8
)

var (
	preamble      = regexp.MustCompile(`^((%.*|[ \t]*#.*|\s*)(\n|$))*$`)
	parserProblem = regexp.MustCompile(`(?s)^(?:yaml: )?\s*(?:line (\d+): )?(.*)`)
)

// asJSON reads a YAML document with kubectl's library. It adds the size of its aliases to what the file has spent.
func (d *Document) asJSON(spent *int) ([]byte, *Error) {
	if at := bytes.IndexByte(d.Text, 0); at >= 0 {
		return nil, d.errorf(1+bytes.Count(d.Text[:at], []byte("\n")), "%w", ErrEncoding)
	}
	text := bytes.ToValidUTF8(d.Text, []byte(notText))
	decoder := yamlv3.NewDecoder(bytes.NewReader(text))
	var first, second yamlv3.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) || err != nil && text[0] == '%' && preamble.Match(text) {
		return []byte("null"), nil
	} else if err != nil {
		return nil, d.syntaxError(err)
	}
	if err := decoder.Decode(&second); err == nil {
		// kubectl would drop it in silence.
		return nil, d.errorf(second.Line, `a second document must start with "---" on a line of its own`)
	} else if !errors.Is(err, io.EOF) {
		return nil, d.syntaxError(err)
	}
	d.root = first.Content[0]
	*spent -= 10 * len(text)
	if problem := d.vet(d.root, 0, utf8.Valid(d.Text), spent); problem != nil {
		return nil, problem
	}
	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return nil, d.syntaxError(err)
	}
	return data, nil
}

// vet follows aliases, as kubectl's library is about to.
func (d *Document) vet(n *yamlv3.Node, depth int, isText bool, spent *int) *Error {
	*spent += len(n.Value) + nodeBytes
	switch {
	case !isText && strings.Contains(n.Value, notText):
		return d.errorf(n.Line, "%w", ErrEncoding)
	case *spent > aliasAllowance:
		return d.errorf(d.root.Line, "aliases expand to more than %d MiB beside ten times the file's size", aliasAllowance>>20)
	case depth > MaxDepth:
		return d.errorf(n.Line, "%w", errTooDeep)
	case n.Alias != nil:
		return d.vet(n.Alias, depth, isText, spent)
	}
	for _, child := range n.Content {
		if problem := d.vet(child, depth+1, isText, spent); problem != nil {
			return problem
		}
	}
	return nil
}

func (d *Document) syntaxError(err error) *Error {
	line, reason := lineOf(err.Error())
	reason = strings.Replace(reason, "cannot start any token", "cannot start any token, such as a tab in the indentation", 1)
	return d.errorf(max(line, 1), "not valid YAML: %s", reason)
}

// lineOf takes the line off a parser's message. It is 0 if there is none.
func lineOf(message string) (line int, reason string) {
	parts := parserProblem.FindStringSubmatch(message)
	line, _ = strconv.Atoi(parts[1])
	return line, parts[2]
}
