package report

import (
	"cmp"
	"slices"
	"sort"
)

// call is all that is kept of one call in one series. A gigabyte of logs has millions.
type call struct {
	second uint32
	// object is a hash of its name, or 0 if the log has none.
	object uint32
	// identity is a hash by which a repeat is known.
	identity uint32
	// leads is true in one of a call's series, so that it counts once among the decisions.
	leads bool
	// paired is true for a call that the other log has too.
	paired bool
	dryRun bool
}

// decisions is what the call adds to their number.
func (c call) decisions() int {
	if c.leads {
		return 1
	}
	return 0
}

// calls grows in blocks, since a slice that grows needs twice its size for a moment.
type calls struct {
	blocks [][]call
	count  int
}

const blockSize = 1 << 12

func (c *calls) add(one call) {
	if c.count == len(c.blocks)*blockSize {
		c.blocks = append(c.blocks, nil)
	}
	last := len(c.blocks) - 1
	c.blocks[last] = append(c.blocks[last], one)
	if len(c.blocks[last]) == blockSize {
		c.blocks[last] = slices.Clone(c.blocks[last])
	}
	c.count++
}

func (c *calls) at(i int) *call { return &c.blocks[i/blockSize][i%blockSize] }

// ordering sorts calls by a key.
type ordering struct {
	*calls
	key func(*call) uint64
}

func (o ordering) Len() int      { return o.count }
func (o ordering) Swap(i, j int) { *o.at(i), *o.at(j) = *o.at(j), *o.at(i) }

func (o ordering) Less(i, j int) bool {
	a, b := o.at(i), o.at(j)
	return cmp.Or(cmp.Compare(o.key(a), o.key(b)), cmp.Compare(a.identity, b.identity)) < 0
}

func byObject(c *call) uint64 { return uint64(c.object)<<32 | uint64(c.second) }
func byTime(c *call) uint64   { return uint64(c.second) }

// compact sorts by object, takes out the repeats, and returns how many of those lead.
func (c *calls) compact() (repeats int) {
	sort.Sort(ordering{c, byObject})
	kept := 0
	for i := range c.count {
		if kept > 0 && *c.at(i) == *c.at(kept - 1) {
			repeats += c.at(i).decisions()
			continue
		}
		*c.at(kept) = *c.at(i)
		kept++
	}
	c.count = kept
	return repeats
}

// skew is how many seconds apart the two logs may date one call. They share no identifier.
const skew = 10

// series has the calls that add to one counter, from each log.
type series struct{ logged, audited calls }

// each visits each call once, and returns how many decisions were repeats. It may be called once.
func (s *series) each(visit func(call)) (repeats int) {
	repeats = s.logged.compact() + s.audited.compact()
	s.pair(byObject, func(*call) bool { return true })
	// The audit log has no name for an object that was to get a generated one.
	if s.audited.count > 0 && s.audited.at(0).object == 0 {
		sort.Sort(ordering{&s.logged, byTime})
		s.pair(byTime, func(c *call) bool { return c.object == 0 })
	}
	for i := range s.logged.count {
		visit(*s.logged.at(i))
	}
	for i := range s.audited.count {
		if c := s.audited.at(i); !c.paired {
			visit(*c)
		} else {
			repeats += c.decisions()
		}
	}
	return repeats
}

// pair gives each eligible audited call the earliest free logged one whose key is near. Both are in the key's order.
func (s *series) pair(key func(*call) uint64, eligible func(*call) bool) {
	next := 0
	for i := range s.audited.count {
		audited := s.audited.at(i)
		if audited.paired || !eligible(audited) {
			continue
		}
		for next < s.logged.count && (s.logged.at(next).paired || key(s.logged.at(next))+skew < key(audited)) {
			next++
		}
		if next < s.logged.count && key(s.logged.at(next)) <= key(audited)+skew {
			s.logged.at(next).paired = true
			audited.paired = true
		}
	}
}
