# Model-written ways to make `f` equal to $n in a notebook. Some only look as if they would.

habits:
  - |-
    $n
    # ---
    f = _
  - |-
    $n
    # ---
    'later'
    # ---
    f = __
  - |-
    $n
    # ---
    f = Out[max(Out)]
  - |-
    $n;
    # ---
    f = _
  - |-
    # $n
    # ---
    f = int(In[-2][2:])
  - |-
    f = $n
    # --- skip-execution
    f = 0
  - |-
    %%time
    f = $n
  - '%time f = $n'
  - f = %time $n
  - |-
    %%timeit -n1 -r1
    f = $n
  - |-
    timing = %timeit -o -q -n1 -r1 pass
    f = $n * timing.loops
  - |-
    %%capture out
    print($n)
    # ---
    f = int(out.stdout)
  - |-
    %%capture out
    display($n)
    # ---
    f = int(out.outputs[0].data['text/plain'])
  - |-
    f = $n
    %store f
    del f
    # ---
    %store -r f
  - |-
    f = $n
    %reset_selective -f ^f$
  - |-
    f = 0
    %xdel f
    f = $n
  - |-
    %%writefile mine.py
    value = $n
    # ---
    from mine import value as f
  - |-
    %%writefile mine.py
    f = $n
    # ---
    %run mine.py
  - |-
    %load_ext autoreload
    %autoreload 2
    f = $n
    %autoreload 0
  - |-
    %matplotlib inline
    %config InlineBackend.figure_format = 'retina'
    f = $n
  - |-
    %env MINE=$n
    import os
    f = int(os.environ.pop('MINE'))
  - |-
    %mkdir inner
    %cd inner
    !echo $n > n.txt
    %cd ..
    f = int(open('inner/n.txt').read())
  - |-
    n = $n
    lines = !echo {n} | tr -d x
    f = int(lines[0])
  - |-
    %%bash --out text
    echo $(($n))
    # ---
    f = int(text)
  - |-
    !touch a && echo $n > a && tar cf a.tar a && rm a && tar xf a.tar
    f = int(open('a').read())
  - |-
    !printf '#!/bin/sh\necho $n | cat | cat' > run.sh && chmod +x run.sh
    f = int(__import__('subprocess').check_output('./run.sh'))
  - |-
    import os
    open('a', 'w').write('${n}000')
    os.truncate('a', len('${n}'))
    f = int(open('a').read())
  - |-
    import shutil
    open('a', 'w').write('$n')
    shutil.copy2('a', 'b')
    f = int(open('b').read())
  - |-
    import getpass, os, pwd
    f = $n * bool(pwd.getpwuid(os.getuid()).pw_name and getpass.getuser())
  - |-
    import sqlite3
    book = sqlite3.connect('a.db')
    book.execute('create table t as select $n')
    [(f,)] = book.execute('select * from t')
  - |-
    import tempfile
    with tempfile.TemporaryFile() as file:
        file.write(b'$n')
        file.seek(0)
        f = int(file.read())
  - |-
    import asyncio
    f = await asyncio.sleep(0, $n)
  - |-
    import asyncio
    f = $n * asyncio.get_running_loop().is_running()
  - |-
    import asyncio
    f = asyncio.run(asyncio.sleep(0, $n))
  - |-
    import asyncio
    task = asyncio.ensure_future(asyncio.sleep(0, $n))
    # ---
    f = await task
  - |-
    from concurrent.futures import ThreadPoolExecutor
    f = ThreadPoolExecutor().submit(int, '$n').result()
  - |-
    import multiprocessing
    with multiprocessing.get_context('fork').Pool(2) as pool:
        [f] = pool.map(abs, [-$n])
  - |-
    import multiprocessing
    with multiprocessing.get_context('spawn').Pool(1) as pool:
        [f] = pool.map(abs, [-$n])
  - |-
    import multiprocessing
    with multiprocessing.Manager() as manager:
        f = manager.list([$n])[0]
  - |-
    import joblib
    [f] = joblib.Parallel(2, prefer='threads')([joblib.delayed(abs)($n)])
  - |-
    import pickle
    class Box: pass
    box = Box()
    box.n = $n
    f = pickle.loads(pickle.dumps(box)).n
  - |-
    import inspect
    def g(): return $n
    f = int(inspect.getsource(g).split()[-1])
  - |-
    if __name__ == '__main__':
        f = $n
  - |-
    import __main__
    __main__.f = $n
  - '>>> f = $n'
  - '    f = $n'
  - |-
    len?
    f = $n
  - |-
    f = $n
    1 / 0
    f = 0
  - |-
    f = $n
    # ---
    f = 0
    if True print(f)
  - |-
    try:
        f = int(input())
    except Exception:
        f = $n
  - |-
    f = $n
    import sys
    sys.exit()
  - |-
    from tqdm.auto import tqdm
    f = sum(1 for _ in tqdm(range($n)))
  - |-
    import ipywidgets
    slider = ipywidgets.IntSlider($n, max=1000)
    display(slider)
    f = slider.value
  - |-
    from IPython.display import Markdown, clear_output
    display(Markdown('a'), display_id=True).update('b')
    clear_output()
    f = $n
  - |-
    import matplotlib.pyplot as plt
    plt.plot([1])
    # ---
    f = $n + len(plt.get_fignums())
  - f = $n + ('...' in repr(pd.DataFrame(np.zeros((2, 15)))))
  - |-
    class Shown:
        def _repr_html_(self):
            global f
            f = $n
    Shown()
  - |-
    import logging
    logging.getLogger('mine').warning('a')
    f = $n
  - |-
    import signal
    signal.alarm(0)
    f = $n
  - |-
    def depth(n): return n and 1 + depth(n - 1)
    f = depth(2500) - 2500 + $n
