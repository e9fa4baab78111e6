package verify

// page gives a digest of the pages "before" the title's action or "after" the test, or "" if it is unknown.
func (r *run) page(when string) string { return r.pages(when).Page }

func (r *run) pages(when string) observation {
	if all := r.observed(when); len(all) > 0 {
		return all[0]
	}
	return observation{}
}

// looksSame reports whether two runs were not seen to end on different pages.
func looksSame(faulted, control *run) bool {
	a, b := faulted.page("after"), control.page("after")
	return faulted.Status != "skipped" && (a == b || a == "" || b == "")
}

// differsFromBoth reports whether a control ends on another page than the runs of one fault before and after it. What
// those two do not agree on, such as a random ID or the time, is no effect of the fault.
func differsFromBoth(control, earlier, later *run) bool {
	if looksSame(earlier, control) || looksSame(later, control) {
		return false
	}
	a, b, c := earlier.pages("after"), later.pages("after"), control.pages("after")
	if a.Page == b.Page || later.Status == "skipped" {
		return true
	}
	for word, count := range a.Words {
		if b.Words[word] == count && c.Words[word] != count {
			return true
		}
	}
	return false
}
