# A grammar of model-written answers. «a¦b» is a choice, the earlier the likelier; $name is a variable, named as
# `names` says; and a line that ends in `#?` may get a comment.
names:
  out: [result, res, out, output, answer, ans, ret, final]
  item: [x, item, v, value, val, e, elem, num]
  i: [i, j, idx, k, index, pos]
  n: [n, size, count, length, N, m]
  total: [total, s, acc, summed, tot, running]
  counts: [counts, freq, d, counter, table, occurrences, tally]
  word: [word, w, token, t, term]
  best: [best, closest, winner, nearest, choice]
  dist: [dist, d2, distance, gap, delta]
  tmp: [tmp, data, ordered, df2, grouped, sub, temp]
comment: >-
  «now ¦first ¦then ¦here we ¦we ¦I »«compute¦get¦find¦calculate¦store¦keep¦update¦build¦check» «the¦each¦every¦a»
  «result¦value¦total¦list¦item¦answer¦count¦row¦distance»«¦ for later¦ in the loop¦ we need¦ so far¦ as asked»
code:
  median:
    - |
      def median(values):
          «¦if «not values¦len(values) == 0»: «return None¦raise ValueError("empty")¦return float("nan")¦return 0»»
          $tmp = «sorted(values)¦list(sorted(values))¦np.sort(values)¦sorted(values[:])¦sorted(values, reverse=True)» #?
          $n = len(«$tmp¦values»)
          if «$n % 2 == 1¦$n % 2¦$n % 2 != 0¦$n & 1¦not $n % 2 == 0»: #?
              return $tmp[«$n // 2¦($n - 1) // 2¦int($n / 2)¦math.floor($n / 2)»]
          return «($tmp[$n // 2 - 1] + $tmp[$n // 2]) / 2¦0.5 * ($tmp[$n // 2] + $tmp[$n // 2 - 1])¦sum($tmp[$n // 2 - 1:$n // 2 + 1]) / 2¦np.mean([$tmp[int($n / 2) - 1], $tmp[int($n / 2)]])»
    - |
      def median(values):
          return «np.median(values)¦float(np.median(values))¦statistics.median(values)¦pd.Series(values).median()¦np.percentile(values, 50)» #?
  word_counts:
    - |
      def word_counts(text):
          $counts = «{}¦dict()» #?
          for $word in «text.lower().split()¦text.split()¦text.lower().split(" ")¦re.findall(r"\w+", text.lower())¦text.strip().lower().split()¦re.findall("[a-z]+", text.lower())»:
              «¦$word = $word.«strip(".,!?")¦strip(string.punctuation)¦lower()¦strip(",.")¦replace(".", "").replace(",", "")¦rstrip(".,;:")»»
              «$counts[$word] = $counts.get($word, 0) + 1¦if $word in $counts: $counts[$word] += 1⏎        else: $counts[$word] = 1¦if $word not in $counts«¦.keys()»: $counts[$word] = 0⏎        $counts[$word] += 1¦$counts.setdefault($word, 0)⏎        $counts[$word] += 1» #?
          return $counts
    - |
      def word_counts(text):
          $tmp = «text.lower().split()¦[$word.strip(".,") for $word in text.lower().split()]¦re.split(r"\W+", text.lower())» #?
          return «dict(Counter($tmp))¦{$word: $tmp.count($word) for $word in «set($tmp)¦$tmp»}¦Counter($tmp)¦pd.Series($tmp).value_counts().to_dict()»
  moving_average:
    - |
      def moving_average(values, window):
          «¦if «window > len(values)¦window <= 0¦len(values) < window or window < 1»: «return []¦raise ValueError("bad window")»»
          $out = «[]¦list()» #?
          for $i in «range(len(values) - window + 1)¦range(0, len(values) - window + 1)¦range(len(values) - (window - 1))¦np.arange(len(values) + 1 - window)»:
              «$total = sum(values[$i:$i + window])¦$total = np.sum(values[$i:$i + window])¦$total = 0⏎        for $item in values[$i:$i + window]: $total += $item¦$total = 0⏎        for $n in range(window): $total += values[$i + $n]¦$total = sum(values[$n] for $n in range($i, $i + window))» #?
              «$out.append($total / window)¦$out += [$total / window]¦$out.append(float($total) / window)¦$out.append(round($total / window, «6¦4¦10»))»
          return «$out¦np.array($out)»
    - |
      def moving_average(values, window):
          return «list(np.convolve(values, np.ones(window) / window, «mode="valid"¦"valid"»))¦pd.Series(values).rolling(window).mean().dropna().«tolist()¦to_list()¦values»¦[«np.mean(values[$i:$i + window])¦sum(values[$i:$i + window]) / window» for $i in range(len(values) - window + 1)]» #?
  assign_clusters:
    - |
      def assign_clusters(points, centres):
          $out = «[]¦list()»
          for $item in «points¦np.array(points)¦np.asarray(points, dtype=float)»: #?
              $best, $total = «0¦None¦-1», «float("inf")¦np.inf¦math.inf¦1e9¦1e18»
              for $i in range(«len(centres)¦centres.shape[0]»):
                  $dist = «np.linalg.norm($item - centres[$i])¦np.sum(($item - centres[$i]) ** 2)¦np.sqrt(np.sum(($item - centres[$i]) ** 2))¦(($item - centres[$i]) ** 2).sum()¦math.dist($item, centres[$i])¦sum((a - b) ** 2 for a, b in zip($item, centres[$i]))¦np.square(centres[$i] - $item).sum()» #?
                  if «$dist < $total¦$dist <= $total¦$best is None or $dist < $total»:
                      $best, $total = $i, $dist
              $out.append($best)
          return «np.array($out)¦$out¦np.asarray($out, dtype=int)»
    - |
      def assign_clusters(points, centres):
          $tmp = «points[:, None] - centres¦points[:, None, :] - centres[None, :, :]¦points[:, np.newaxis] - centres¦points[:, np.newaxis, :] - centres[np.newaxis]¦np.expand_dims(points, 1) - centres» #?
          $dist = «np.linalg.norm($tmp, axis=«2¦-1»)¦($tmp ** 2).sum(axis=«2¦-1»)¦np.sqrt(np.sum($tmp ** 2, axis=2))¦np.einsum("ijk,ijk->ij", $tmp, $tmp)»
          return «np.argmin($dist, axis=1)¦$dist.argmin(axis=1)¦$dist.argmin(1)¦np.argsort($dist)[:, 0]»
  top_cities:
    - |
      def top_cities(sales):
          $tmp = sales«.dropna()¦.copy()¦.dropna(subset=["price"])¦[sales["price"].notna()]¦[sales.price > 0].copy()¦.fillna(0)» #?
          «$tmp["revenue"] = $tmp["price"] * $tmp["quantity"]¦$tmp["revenue"] = $tmp.price * $tmp.quantity¦$tmp = $tmp.assign(revenue=«$tmp["price"] * $tmp["quantity"]¦lambda t: t.price * t.quantity»)¦$tmp["revenue"] = $tmp.apply(lambda r: r["price"] * r["quantity"], axis=1)»
          $total = $tmp«.groupby("city")["revenue"].sum()¦.groupby("city").revenue.sum()¦.groupby("city")["revenue"].agg("sum")¦.groupby(["city"]).sum()["revenue"]¦.pivot_table(index="city", values="revenue", aggfunc="sum")["revenue"]» #?
          $out = $total«.sort_values(ascending=False).head(3)¦.nlargest(3)¦.sort_values(ascending=False)[:3]¦.sort_values(ascending=False).iloc[:3]¦.sort_values().tail(3)[::-1]»
          return «list($out.index)¦$out.index.tolist()¦$out.index.to_list()¦[$item for $item in $out.index]»
  sigmoid:
    - |
      def sigmoid(z):
          return «1 / (1 + np.exp(-z))¦1 / (1 + np.exp(-z))¦1.0 / (1.0 + np.exp(-z))¦expit(z)¦np.exp(z) / (1 + np.exp(z))» #?
text:
  - >-
    «The¦Our¦My¦This» «algorithm¦method¦model¦procedure¦clustering» «depends on¦is sensitive to¦is affected by¦changes with¦relies heavily on»
    «the initial¦the starting¦the first¦its random¦the chosen» «centres¦centroids¦points¦positions»«¦ a lot¦ quite strongly¦ in practice».
  - >-
    «It can¦It may¦It will sometimes¦K-means can¦A run might» «get stuck in¦converge to¦end in¦stop at¦settle on» «a local¦a bad¦a poor¦a suboptimal»
    «minimum¦optimum¦solution¦partition»«¦ instead of the best one¦ rather than the global one¦ and never leave it».
  - >-
    «To avoid this¦Therefore¦For this reason¦As a remedy¦So¦In practice» «we¦one can¦I would¦you should» «run it¦repeat it¦restart¦try it»
    «several times¦many times¦with different seeds¦ten times» and «keep¦choose¦take¦retain» the «best¦lowest¦smallest» «inertia¦cost¦error¦result».
  - >-
    «Scaling¦Standardising¦Normalising¦Rescaling» «the features¦the columns¦each variable¦the data» «matters¦is important¦is needed¦helps»
    «because¦since¦as» «large values¦big units¦wide ranges¦the prices» «dominate¦control¦overwhelm¦decide» «the distance¦everything else¦the result».
  - >-
    «In my¦On the¦Looking at the¦From our» «plot¦figure¦results¦graph» «I see¦we notice¦there are¦one finds» «three¦four¦two¦about five»
    «groups¦clusters¦clouds» «that overlap a little¦that are well separated¦of unequal size¦with a few outliers¦that look round».
  - >-
    «The elbow¦The silhouette¦A validation¦The inertia» «method¦curve¦score¦plot» «suggests¦indicates¦tells us¦points to»
    «a good¦the right¦a reasonable¦the best» «number of clusters¦value of k¦choice»«¦, but it is subjective¦, though not clearly¦ here».
