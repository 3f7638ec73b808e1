package input

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// notText stands in for bytes that are not UTF-8, so that the parser can say where they are.
const notText = "\U0010fffd"

var (
	preamble  = regexp.MustCompile(`^((%.*|[ \t]*#.*|\s*)(\n|$))*$`)
	yamlFault = regexp.MustCompile(`(?s)^(?:yaml: )?\s*(?:line (\d+): )?(.*)`)
)

// validText returns a text whose comments are valid UTF-8, or the fault of a value that is not.
func (d *Document) validText() ([]byte, *Error) {
	if at := bytes.IndexByte(d.Text, 0); at >= 0 {
		return nil, d.errorf(1+bytes.Count(d.Text[:at], []byte("\n")), "%w", ErrEncoding)
	}
	text := bytes.ToValidUTF8(d.Text, []byte(notText))
	if bytes.HasPrefix(text, []byte("%")) && preamble.Match(text) {
		return nil, nil
	}
	decoder := yamlv3.NewDecoder(bytes.NewReader(text))
	var first, second yamlv3.Node
	err := decoder.Decode(&first)
	if err == nil {
		d.root = first.Content[0]
		err = decoder.Decode(&second)
	}
	switch {
	case err == nil:
		// kubectl would drop it in silence.
		return nil, d.errorf(second.Line, `a second document must start with "---" on a line of its own`)
	case !errors.Is(err, io.EOF):
		return nil, d.syntaxError(err)
	}
	if bad := withNotText(&first); bad != nil && !utf8.Valid(d.Text) {
		return nil, d.errorf(bad.Line, "%w", ErrEncoding)
	}
	return text, nil
}

func withNotText(n *yamlv3.Node) *yamlv3.Node {
	if strings.Contains(n.Value, notText) {
		return n
	}
	for _, child := range n.Content {
		if bad := withNotText(child); bad != nil {
			return bad
		}
	}
	return nil
}

func (d *Document) syntaxError(err error) *Error {
	parts := yamlFault.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	reason := strings.Replace(parts[2], "cannot start any token", "cannot start any token, such as a tab in the indentation", 1)
	return d.errorf(max(line, 1), "not valid YAML: %s", reason)
}

// aliasAllowance is how many bytes a file's aliases may expand to, beside ten times its own.
const aliasAllowance = 4 << 20

// asJSON reads a YAML document with kubectl's library. It takes the size of its aliases off the file's allowance.
func (d *Document) asJSON(allowance *int) ([]byte, *Error) {
	text, fault := d.validText()
	if fault != nil || d.root == nil {
		return []byte("null"), fault
	}
	*allowance += 10 * len(text)
	if !spend(d.root, allowance) {
		return nil, d.errorf(d.root.Line, "aliases expand to more than %d MiB beside ten times the file's size", aliasAllowance>>20)
	}
	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return nil, d.syntaxError(err)
	}
	return data, nil
}

func spend(n *yamlv3.Node, allowance *int) bool {
	const nodeBytes = 8
	*allowance -= len(n.Value) + nodeBytes
	if *allowance < 0 {
		return false
	}
	if n.Alias != nil {
		return spend(n.Alias, allowance)
	}
	return !slices.ContainsFunc(n.Content, func(child *yamlv3.Node) bool { return !spend(child, allowance) })
}
