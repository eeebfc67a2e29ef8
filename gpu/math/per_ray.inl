// The path with no shortcut: every sub-ray of any scanner, through any solid, in float64. Included after solids.inl.

template <class Real>
PS_PER_CELL Ray<Real> subRayOf(const ViewFrame& frame, const SubRayGrid& grid, const ColumnPlace<Real>& column,
                               Real row, int i, int j) {
    const Real across = column.across + column.cos * grid.across[i] - column.sin * grid.sag[i];
    const Real sag = column.sag + column.sin * grid.across[i] + column.cos * grid.sag[i];
    const Real up = Real(grid.firstUpMm - j * grid.subRowMm) - row * grid.rowMm;
    const Triple<Real> point{across * frame.right.x + sag * frame.normal.x + (up * frame.up.x + frame.middle.x),
                             across * frame.right.y + sag * frame.normal.y + (up * frame.up.y + frame.middle.y),
                             across * frame.right.z + sag * frame.normal.z + (up * frame.up.z + frame.middle.z)};
    if (frame.parallel) return {point, {Real(frame.direction.x), Real(frame.direction.y), Real(frame.direction.z)}};
    return {{Real(0), Real(0), Real(0)}, point};
}

/// The least t that counts: a cone's rays start at the source.
PS_PER_CELL double startOf(const ViewFrame& frame) {
    return frame.parallel ? -endless : 0;
}

/// One solid's share of a cell's value, under Overlap::Add.
template <class Real>
PS_PER_CELL Real perRayMean(const Target& target, const ViewFrame& frame, const SubRayGrid& grid,
                            const ColumnPlace<Real>& column, Real row) {
    Real total(0);
    for (int j = 0; j < grid.count; ++j) {
        for (int i = 0; i < grid.count; ++i) {
            const Ray<Real> ray = subRayOf(frame, grid, column, row, i, j);
            const Stretch<Real> inside = hitOf(target, ray, startOf(frame)).near;
            total = total + greater(inside.leave - inside.enter, Real(0)) * root(ray.step.dot(ray.step));
        }
    }
    return total * (target.solid.density / (grid.count * grid.count));
}
