package model

// NeedsSighting reports whether a condition, which may be nil, holds only when the test has found something on the page.
func (v *Value) NeedsSighting() bool { return v.onBlankPage(maxLogicDepth) == No }

// onBlankPage says whether a condition holds on a page with no elements.
func (v *Value) onBlankPage(depth int) Truth {
	switch {
	case v == nil || depth == 0 || !v.FromApp():
	case v.isSighting(), v.IsCount(), v.Plain().isSightingFlag():
		return No
	case v.IsOp(Unary, "!"):
		return -v.Operands[0].onBlankPage(depth - 1)
	case v.IsOp(Binary, "||"):
		return max(v.Operands[0].onBlankPage(depth-1), v.Operands[1].onBlankPage(depth-1))
	case v.IsOp(Binary, "&&"):
		return min(v.Operands[0].onBlankPage(depth-1), v.Operands[1].onBlankPage(depth-1))
	case v.isComparison() && v.Operands[0].IsCount():
		return Compare(&Value{Kind: Number, Known: true}, v.Text, v.Operands[1])
	}
	return Maybe
}

func (v *Value) isSighting() bool {
	read := v.Sample()
	return read != nil && read.Name == "isVisible"
}

// isSightingFlag reports whether v starts as false, and is set when an element is seen.
func (v *Value) isSightingFlag() bool {
	isFlag := v.Op == Either && len(v.Operands) == 2 && v.Operands[0].IsFalse() && v.Operands[1].IsTrue()
	return isFlag && v.Guard.HasSource((*Value).isSighting) && !v.Guard.HasSource(func(part *Value) bool { return part.IsOp(Unary, "!") })
}
