# Model-written answers that `autograder audit` grades: right ones must lose nothing, wrong ones only their own question.
clean:
  right:
    renumbered: {code: 'homes = rents.query("area >= 35 and rent == rent").reset_index(drop=True)'}
  wrong:
    gaps filled with 0: {edit: [".dropna()", ".fillna(0)"], says: number of rows}
medians:
  wrong:
    by name: {edit: [".sort_values(ascending=False)", ""], says: their order}
join:
  right:
    the other way round: {code: 'located = cities.merge(homes, on="city", how="right")'}
facts:
  wrong:
    a list: {edit: ["set(", "list("], says: type}
cheapest:
  right:
    its own sort:
      code: |
        def sort(values):
            return [min(values), *sort(values[: values.index(min(values))] + values[values.index(min(values)) + 1 :])] if values else []
        def cheapest(prices, k):
            return sort(prices)[:k]
  wrong:
    no duplicates: {edit: ["list(prices)", "set(prices)"], says: duplicates}
    empties the list: {edit: ["list(prices)", "prices"], says: changes its argument}
    ready-made sort: {code: "def cheapest(prices, k): return sorted(prices)[:k]"}
budget:
  wrong:
    not attempted: {code: "class Budget: ...", says: unanswered}
    never refuses: {edit: ["rent > self.left", "False"], says: must raise}
model:
  right:
    y as a column: {edit: ['homes["rent"]', 'homes[["rent"]]']}
    from arrays: {edit: ['homes[["area"]]', 'homes[["area"]].to_numpy()']}
  wrong:
    not fitted: {code: "model = LinearRegression()", says: not fitted}
chart:
  right:
    with pandas: {code: 'def draw_rents(by_city): by_city.rename("rent").plot.bar(ylabel="$", legend=True); plt.show()'}
  wrong:
    a line: {edit: ["plt.bar", "plt.plot"], says: kind asked for}
outlier:
  right:
    capital: {edit: ['"b"', '"B"']}
  wrong:
    the median: {edit: ['"b"', '"a"']}
