# Model-written habits of notebooks. Each is a list of cells that leaves its outcome in `seen`.
# They run one after another, under Otter in a real kernel and under us, and both must see the same.

underscores and Out:
  - "20 + 1"
  - "_ * 2"
  - "'quiet';"
  - "seen = _, __, Out[max(Out)], In[-2], _i"
the shell's class:
  - |
    import ipykernel.zmqshell
    shell = get_ipython()
    seen = str(type(shell)), hasattr(shell, "kernel"), "IPKernelApp" in shell.config, isinstance(shell, ipykernel.zmqshell.ZMQInteractiveShell)
wide table:
  - |
    import pandas as pd
    seen = repr(pd.DataFrame([range(1000, 1018)], columns=[f"column_{n}" for n in range(18)]))
input:
  - |
    import getpass
    seen = [kind_of_error(input), kind_of_error(getpass.getpass)]
arguments:
  - "import argparse\nseen = kind_of_error(argparse.ArgumentParser().parse_args), len(argparse.ArgumentParser().parse_known_args()[1]) > 0"
streams:
  - "seen = sys.stdout.encoding, sys.stdout.isatty(), hasattr(sys.stdout, 'buffer'), kind_of_error(sys.stdout.write, b'x')"
standard library before the folder:
  - "%%writefile colorsys.py\nMINE = True"
  - "import colorsys\nseen = hasattr(colorsys, 'MINE')"
folder before installed libraries:
  - "%%writefile ucimlrepo.py\nMINE = True"
  - "import ucimlrepo\nseen = hasattr(ucimlrepo, 'MINE')"
submodules that Otter has imported:
  - |
    import concurrent, email, html, http, importlib, logging, multiprocessing, unittest, urllib, xml
    seen = [each.__name__ for each in (concurrent.futures, email.utils, html.parser, http.client, importlib.metadata, importlib.resources, importlib.util, logging.handlers, urllib.parse, xml.etree.ElementTree)]

running event loop:
  - |
    import asyncio
    steps = []
    async def step(n):
        await asyncio.sleep(0)
        steps.append(n)
        return n
    loop, task = asyncio.get_running_loop(), asyncio.create_task(step(1))
    refused = kind_of_error(asyncio.run, step(2)), kind_of_error(loop.run_until_complete, asyncio.sleep(0))
  - "both = await asyncio.gather(task, step(3))"
  - "seen = refused, both, steps, asyncio.get_event_loop() is loop"
settings kept in a context:
  - "import decimal, numpy as np\ndecimal.setcontext(decimal.Context(prec=5))\nnp.set_printoptions(precision=2)"
  - "seen = decimal.Decimal(1) / 3, np.array([1 / 3])"

capture of displays:
  - |
    %%capture caught
    from IPython.display import Markdown, display
    print("printed")
    display(Markdown("**bold**"), pd.Series([1]))
    !echo commanded
    6 * 7
  - "seen = caught.stdout, [output.data for output in caught.outputs]"
formatter called by hand:
  - "seen = sorted(get_ipython().display_formatter.format(pd.DataFrame([1]))[0])"
own repr, inside a list:
  - "seen = []\nclass Loud:\n    def __repr__(self): seen.append('repr'); return 'loud'\n[Loud()]"
  - "display(Loud())"
store:
  - "kept = [1, 2]\n%store kept\ndel kept"
  - "%store -r kept\n%store -d kept\nseen = kept"
cd and bookmarks:
  - "%mkdir below\n%cd below\nseen = os.path.basename(os.getcwd())\n%cd -"
time, timeit and prun:
  - "%%time\ntimed = 1"
  - "runs = %timeit -o -n1 -r2 pass\n%prun -q sum([1])\n%time again = timed + 1\nseen = timed, again, runs.repeat"
run:
  - "%%writefile script.py\nimport sys\nif __name__ == '__main__': from_script = sys.argv[1:]"
  - "%run script.py a b\nseen = from_script"
other magics:
  - "%env COLOUR=red\n%config InlineBackend.figure_format = 'png'\n%autosave 0\n%precision 3\nlen?\nnames = %who_ls Loud\nseen = os.environ['COLOUR'], names"
bash cell:
  - "%%bash --out seen\necho {1..3} | tr ' ' ,"
command in the background:
  - "seen = kind_of_error(get_ipython().system, 'true &')"
progress bars and widgets:
  - |
    import ipywidgets, tqdm.auto, tqdm.notebook
    calls, out = [], ipywidgets.Output()
    slider = ipywidgets.interactive(lambda n: calls.append(n), n=3)
    slider.children[0].value = 4
    with out:
        1 / 0
    seen = list(tqdm.notebook.tqdm(range(3))), issubclass(tqdm.auto.tqdm, tqdm.notebook.tqdm), calls

user database:
  - |
    import grp, pathlib, pwd
    user = pwd.getpwuid(os.getuid())
    seen = user.pw_uid == os.getuid(), pwd.getpwnam(user.pw_name) == user, grp.getgrgid(os.getgid()).gr_gid == os.getgid(), pathlib.Path("script.py").owner() == user.pw_name
truncate:
  - "pathlib.Path('long').write_text('abcdef')\nos.truncate('long', 2)\nseen = pathlib.Path('long').read_text(), kind_of_error(os.truncate, 'missing', 0)"
touch:
  - "!touch -d '2020-01-02 UTC' dated\nos.utime('long', (5, 7))\nseen = _exit_code, os.path.getmtime('dated'), os.stat('long')[7:9]"
chmod:
  - |
    pathlib.Path("tool").write_text("#!/bin/sh\necho ran")
    before = os.access("tool", os.X_OK)
    !chmod +x tool
    ran = !./tool
    os.chmod("long", 0o640)
    seen = before, ran, oct(os.stat("long").st_mode)
tar, cp, mv and sed:
  - |
    !mkdir -p tree/deep out && cp -p tool dated tree/deep && ln -s deep/tool tree/link && tar czf t.tgz tree && tar xzf t.tgz -C out && sed -i s/ran/edited/ out/tree/deep/tool && mv out/tree moved && cp -a moved copied
    ran = !copied/link
    seen = _exit_code, ran, os.path.getmtime("copied/deep/dated")
archives and copies in Python:
  - |
    import shutil, tarfile
    tarfile.open("t.tgz").extractall("unpacked")
    shutil.copytree("unpacked", "again", symlinks=True)
    os.rename("again/tree/deep", "deep")
    os.link("deep/dated", "linked")
    seen = os.access("deep/tool", os.X_OK), os.path.getmtime("linked")
sh pipelines:
  - |
    import subprocess
    script = "for n in $(seq 40); do true | true | true | true || exit 1; done; echo $0"
    seen = subprocess.run(["/bin/sh", "-c", script], capture_output=True).stdout, subprocess.getoutput("echo {1..2}"), os.system("exit 3")
priority:
  - "seen = subprocess.call(['nice', 'true'], stderr=subprocess.PIPE), kind_of_error(os.nice, 0)"
sqlite file:
  - |
    import shelve, sqlite3
    with sqlite3.connect("data.db") as db:
        db.executescript("pragma journal_mode=wal; create table t(a); insert into t values (5)")
    with shelve.open("shelf") as shelf:
        shelf["a"] = 1
    seen = sqlite3.connect("data.db").execute("select a from t").fetchall()
pickled class of the notebook:
  - "import pickle\nclass Point: pass\nseen = type(pickle.loads(pickle.dumps(Point()))) is Point, Point.__module__"
source of a function:
  - "import inspect\ndef documented():\n    return 1"
  - "seen = inspect.getsource(documented)"

manager:
  - |
    import multiprocessing as mp
    def record(shared, n):
        shared[n] = n * n
    with mp.get_context("fork").Manager() as manager, mp.get_context("fork").Pool(2) as pool:
        shared = manager.dict()
        pool.starmap(record, [(shared, n) for n in range(4)])
        seen = sorted(shared.items())
spawn and forkserver:
  - |
    %%writefile jobs.py
    import multiprocessing, os, pwd
    def count(counter):
        with counter.get_lock(), multiprocessing.Lock():
            counter.value += pwd.getpwuid(os.getuid()).pw_uid == os.getuid()
  - |
    import jobs
    seen = []
    for context in map(mp.get_context, ["spawn", "forkserver"]):
        counter = context.Value("i")
        child = context.Process(target=jobs.count, args=[counter])
        child.start()
        child.join()
        with context.Pool(1) as pool:
            seen += [counter.value, pool.map(abs, [-1, -2])]
shared memory:
  - |
    from multiprocessing import shared_memory
    block = shared_memory.SharedMemory(create=True, size=8)
    block.buf[0] = 7
    other = shared_memory.SharedMemory(block.name)
    seen = other.buf[0]
    block.unlink()
joblib:
  - "from joblib import Parallel, delayed\nseen = [pid != os.getpid() for pid in Parallel(n_jobs=2)(delayed(lambda: os.getpid())() for _ in range(2))]"
  - "from joblib.externals.loky import get_reusable_executor\nget_reusable_executor().shutdown()"
unseeded workers:
  - |
    import random
    def draw(queue):
        queue.put((np.random.default_rng().random(), random.random(), random.Random().random()))
    queue = mp.get_context("fork").Queue()
    for _ in range(3):
        mp.get_context("fork").Process(target=draw, args=[queue]).start()
    seen = len({number for _ in range(3) for number in queue.get()})
forgotten seeds:
  - |
    def first_draws():
        return random.random(), np.random.rand(), np.random.default_rng().random()
    seen = set(first_draws()) & {each for seed in (0, 1, 42, 123) for each in (random.Random(seed).random(), np.random.RandomState(seed).rand(), np.random.default_rng(seed).random())}

matplotlibrc in the folder:
  - "%%writefile matplotlibrc\nlines.linewidth: 4"
  - "import matplotlib\nseen = matplotlib.rcParams['lines.linewidth']"
colour cycle of arrays:
  - |
    import matplotlib.pyplot as plt
    with plt.rc_context({"axes.prop_cycle": plt.cycler(color=plt.cm.viridis(np.linspace(0, 1, 3)))}):
        seen = plt.subplots()[1].plot([1])[0].get_color()
what drawing sets, read in a later cell:
  - "%matplotlib inline\nplt.close('all')"
  - "figure, axes = plt.subplots(layout='constrained')\ndots = axes.scatter([1, 2], [1e6, 2e6], c=[1, 2])"
  - "plt.plot([1])\nplt.show()"
  - "seen = len(dots.properties()['facecolor']), np.round(axes.bbox.bounds), axes.yaxis.offsetText._text, plt.get_fignums()"
what drawing sets, read beside the next figure:
  - "dots = plt.scatter([1, 2], [1, 2], c=[1, 2])\nplt.show()"
  - "plt.plot([1])\nseen = len(dots.get_facecolors())"
what drawing sets, read after show:
  - "def plot():\n    dots = plt.scatter([1, 2], [1, 2], c=[1, 2])\n    plt.show()\n    return len(plt.getp(dots, 'facecolor'))\nseen = plot()"
