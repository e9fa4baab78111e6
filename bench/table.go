//go:build bench && unix

package main

import (
	"fmt"
	"slices"
)

// table sums the costs of each kind of work over the checkouts.
type table []*row

type row struct {
	work, peer   string
	ours, theirs cost
	speeds       []float64 // ours as a multiple of the peer's, for each checkout
}

func (t *table) add(work, peer string, ours, theirs cost) {
	i := slices.IndexFunc(*t, func(r *row) bool { return r.work == work && r.peer == peer })
	if i < 0 {
		i, *t = len(*t), append(*t, &row{work: work, peer: peer})
	}
	r := (*t)[i]
	r.ours, r.theirs, r.speeds = r.ours.plus(ours), r.theirs.plus(theirs), append(r.speeds, speed(ours, theirs))
}

func (c cost) plus(other cost) cost {
	return cost{c.wall + other.wall, c.cpu + other.cpu, max(c.peak, other.peak)}
}

func speed(ours, theirs cost) float64 { return theirs.wall.Seconds() / ours.wall.Seconds() }

func (t table) print() {
	fmt.Println("| Work | Peer | Ours, s | Peer, s | Our speed | Worst to best checkout | CPU s, ours / peer | Peak MB, ours / peer |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|")
	for _, r := range t {
		fmt.Printf("| %s | %s | %.2f | %.2f | %.2f× | %.2f to %.2f | %.2f / %.2f | %d / %d |\n",
			r.work, r.peer, r.ours.wall.Seconds(), r.theirs.wall.Seconds(), speed(r.ours, r.theirs), slices.Min(r.speeds), slices.Max(r.speeds),
			r.ours.cpu.Seconds(), r.theirs.cpu.Seconds(), r.ours.peak>>20, r.theirs.peak>>20)
	}
}
