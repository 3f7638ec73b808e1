package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// jsonParser builds the same tree as the YAML parser, which refuses some valid JSON.
type jsonParser struct {
	text    []byte
	decoder *json.Decoder
	// line is the line of the byte at offset.
	line, offset int
}

func parseJSON(text []byte) ([]*Document, *Error) {
	p := &jsonParser{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1}
	p.decoder.UseNumber()
	var documents []*Document
	for start := 0; len(bytes.TrimSpace(text[start:])) > 0; {
		root, err := p.value(0)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if errors.Is(err, errTooDeep) {
			return documents, lineError(p.line, "%w", err)
		} else if err != nil {
			return documents, lineError(p.line, "not valid JSON: %w", err)
		}
		end := len(text) - len(bytes.TrimLeft(text[p.offset:], " \t\r\n"))
		documents = append(documents, &Document{Text: text[start:end], JSON: true, root: root})
		start = end
	}
	return documents, nil
}

func (p *jsonParser) token() (json.Token, error) {
	token, err := p.decoder.Token()
	offset := int(p.decoder.InputOffset())
	p.line, p.offset = p.line+bytes.Count(p.text[p.offset:offset], []byte("\n")), offset
	return token, err
}

func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	token, err := p.token()
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line, Value: "null"}
	switch token := token.(type) {
	case string:
		n.Value, n.Style, n.Tag = token, yaml.DoubleQuotedStyle, "!!str"
	case json.Number, bool:
		n.Value = fmt.Sprint(token)
	case json.Delim:
		if depth > MaxDepth {
			return nil, errTooDeep
		}
		if n.Kind = yaml.SequenceNode; token == '{' {
			n.Kind = yaml.MappingNode
		}
		for p.decoder.More() || n.Kind == yaml.MappingNode && len(n.Content)%2 == 1 {
			child, err := p.value(depth + 1)
			if err != nil {
				return nil, err
			}
			n.Content = append(n.Content, child)
		}
		_, err = p.token()
	}
	return n, err
}
