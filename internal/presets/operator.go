package presets

// Operator has facts about an operator, which the config cannot change.
type Operator struct {
	// DiscardsStatusErrors is true if it carries on after a refused status write, and so loses what that held.
	DiscardsStatusErrors bool `json:"discardsStatusErrors,omitempty"`
	// OtherRequestKeys has, by plural, the key of each resource that reads another, and acknowledges no request.
	OtherRequestKeys map[string]string `json:"otherRequestKeys,omitempty"`
	// ReconciledField must move before the removal of a request counts, since anyone can remove an annotation.
	ReconciledField string `json:"reconciledField,omitempty"`
	// OwnerKeys are the identity keys that all children of one owner share.
	OwnerKeys []string `json:"ownerKeys,omitempty"`
	// ReadGroups are those that the chart lets the server index for depends-on.
	ReadGroups []string `json:"readGroups,omitempty"`
	// Sources are the objects whose content an object applies.
	Sources []Source `json:"sources,omitempty"`
	// Trees say which kinds apply a folder of the repository.
	Trees []Tree `json:"trees,omitempty"`
}

// Source is a field that holds {kind, name, namespace}, or "namespace/name" of the given Kind.
type Source struct {
	Field []string `json:"field"`
	Group string   `json:"group"`
	Kind  string   `json:"kind,omitempty"`
}

// Tree is a kind with fields that give a folder, and the namespace for what is in it.
type Tree struct {
	Group     string   `json:"group"`
	Kind      string   `json:"kind"`
	Path      []string `json:"path"`
	Namespace []string `json:"namespace"`
}
