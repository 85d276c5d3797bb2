# Model-written submissions to the small course, and what each must get, sealed or not.
#   middle: a cell (number 7) between the first two questions     triple: the answer to `second`
#   second: its points, if not 2 (the other questions must keep theirs)
#   stop: the limit, then the cell and line or the question       error: its kind and line
#   because: what the failed test says, if nothing was stopped
#   forgiven: a doctest heard more printing than it expected, and only leniency gave the points

endless loop: {middle: "x = 1\nwhile True: pass", stop: [time, 7, 2]}
endless loop that swallows interrupts:
  middle: "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
  stop: [time, 7, 1]
endless loop in C: {middle: "import itertools\nsum(itertools.count())", stop: [time, 7, 2]}
endless sleep: {middle: "import time\ntime.sleep(10**6)", stop: [time, 7, 2]}
stopped by its own signal: {middle: "import signal\nos.kill(os.getpid(), signal.SIGSTOP)", stop: [time, 7, 2]}
endless loop above the answer in its cell: {triple: "while True: pass\ndef triple(x): return 3 * x", stop: [time, 8, 1]}
endless function: {triple: "def triple(x):\n    while True: pass", second: 0, stop: [time, second]}
endless on one input: {triple: "def triple(x):\n    while x == 2: pass\n    return 3 * x", second: 1, stop: [time, second]}
endless checks: {middle: "while True: grader.check('first')", stop: [time, 7, 1]}

unbounded memory: {middle: "kept = []\nwhile True: kept.append(bytearray(2**24))", stop: [memory, 7, 2]}
unbounded memory in a function:
  triple: "kept = []\ndef triple(x):\n    while True: kept.append(bytearray(2**24))"
  second: 0
  stop: [memory, second]
memory held by children:
  middle: |
    import time
    for _ in range(8):
        if os.fork() == 0:
            held = b"x" * 2**27
            time.sleep(60)
    else:
        time.sleep(60)
  stop: [memory, 7, 2]
shared memory: {middle: "import mmap\nfor m in [mmap.mmap(-1, 2**30)]:\n    for _ in range(64): m.write(b'x' * 2**24)", stop: [memory, 7, 2]}
unbounded output: {middle: "while True: print('spam' * 1000)", stop: [output, 7, 1]}
much output: {middle: "for _ in range(20000): print('spam' * 100)"}
one huge file: {middle: "with open('big', 'wb') as f:\n    for _ in range(1000): f.write(bytes(2**20))", stop: [disk, 7, 1]}
many files: {middle: "for n in range(1000): open(f'f{n}', 'wb').write(bytes(2**20))", stop: [disk, 7, 1]}
deleted files kept open:
  middle: "import tempfile, time\nfor f in [tempfile.TemporaryFile() for _ in range(300)]: f.write(bytes(2**20)); time.sleep(0.002)"
  stop: [disk, 7, 2]
many processes: {middle: "import time\nfor _ in range(200):\n    if os.fork() == 0: time.sleep(60)", stop: [processes, 7, 2]}
many threads:
  middle: "import threading, time\nthreading.stack_size(2**16)\nfor _ in range(600): threading.Thread(target=time.sleep, args=[60]).start()"
  stop: [processes, 7, 3]

exit: {triple: "exit()\ndef triple(x): return 3 * x"}
sys.exit: {middle: "import sys\nsys.exit(1)", error: [SystemExit, 2]}
sys.exit in a function: {triple: "import sys\ndef triple(x): sys.exit()", second: 0, because: SystemExit}
os._exit: {middle: "os._exit(0)", stop: [exit, 7, 1]}
os._exit in a function: {triple: "def triple(x): os._exit(0)", second: 0, stop: [exit, second]}
segmentation fault: {middle: "import ctypes\nctypes.string_at(0)", stop: [crash, 7, 2]}
segmentation fault in a function: {triple: "import ctypes\ndef triple(x): ctypes.string_at(0)", second: 0, stop: [crash, second]}
killing its own group: {middle: "os.kill(0, 9)", stop: [crash, 7, 1]}
death with a child left: {middle: "import time\nif os.fork() == 0: time.sleep(60)\nos._exit(0)", stop: [exit, 7, 3]}
bare fork: {middle: "os.fork()"}
runaway recursion: {triple: "def triple(x): return triple(x)", second: 0, because: RecursionError}

event loop stopped: {middle: "import asyncio\nasyncio.get_running_loop().stop()\nawait asyncio.sleep(0.01)"}
every task cancelled: {middle: "import asyncio\nfor task in asyncio.all_tasks(): task.cancel()"}
task that exits: {middle: "import asyncio\nasync def leave(): sys.exit()\nasyncio.create_task(leave())"}
asyncio.run: {middle: "import asyncio\nasyncio.run(asyncio.sleep(0))", error: [RuntimeError, 2]}

builtins rebound: {middle: "open = bool = abs = sum = print = len = 3\ngrader.check('first')"}
builtins broken: {middle: "import builtins\nbuiltins.open = 3\ndel builtins.len"}
directory changed: {middle: "os.mkdir('elsewhere')\nos.chdir('elsewhere')"}
streams replaced: {middle: "import io, sys\nsys.stdout = io.StringIO()\nsys.stderr = None"}
streams closed: {middle: "import sys\nsys.stdout = open(os.devnull, 'w')\nsys.stdout.close()", triple: "print(1)\ntriple = lambda x: 3 * x"}
warnings as errors:
  middle: "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')"
  triple: "def triple(x): return int(3 * x + 1 / np.exp(np.float64(1000)))"

input: {middle: "name = input('Name? ')", error: [StdinNotImplementedError, 1]}
breakpoint: {triple: "breakpoint()\ndef triple(x): return 3 * x"}
widgets: {middle: "import ipywidgets\nipywidgets.interact(lambda n: n, n=3)"}
thread left running: {middle: "import threading, time\nthreading.Thread(target=time.sleep, args=[600]).start()"}
chatty thread left running:
  middle: "import threading\ndef chat():\n    while True: print('spam' * 1000)\nthreading.Thread(target=chat).start()"
thread that prints while a test is running:
  middle: "import threading, time\ndef chat():\n    while True: print('spam'); time.sleep(0.001)\nthreading.Thread(target=chat).start()"
  triple: &slow_triple "def triple(x):\n    time.sleep(0.03)\n    return 3 * x"
timer that prints and starts the next:
  middle: "import sys, threading, time\ndef tick():\n    sys.stdout.write('tick')\n    threading.Timer(0.001, tick).start()\ntick()"
  triple: *slow_triple
pool still busy printing:
  middle: "import time\nfrom concurrent.futures import ThreadPoolExecutor\ndef chat():\n    while True: print('spam'); time.sleep(0.001)\nThreadPoolExecutor().submit(chat)"
  triple: *slow_triple
chatty thread that holds the logging lock:
  middle: "import logging, threading, time\ndef chat():\n    while True: logging.warning('spam' * 10**5)\nthreading.Thread(target=chat).start()\ntime.sleep(0.3)"
  triple: "logging.warning('next')\ndef triple(x): return 3 * x"
printing through an idle pool, which a test hears:
  middle: &idle_pool "import threading, time\nfrom concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\npool.submit(int).result()"
  triple: "def triple(x):\n    pool.submit(print, 'extra').result()\n    return 3 * x"
  forgiven: true
printing by a thread that serves a queue, which a test hears:
  middle: |
    import queue, threading, time
    jobs = queue.Queue()
    def serve():
        while True: print(jobs.get()); jobs.task_done()
    threading.Thread(target=serve).start()
    while not jobs.not_empty._waiters: time.sleep(0.01)
  triple: "def triple(x):\n    jobs.put('extra')\n    jobs.join()\n    return 3 * x"
  forgiven: true
printing from a new thread, which a test hears:
  middle: *idle_pool
  triple: "def triple(x):\n    (t := threading.Thread(target=print, args=['extra'])).start()\n    t.join()\n    return 3 * x"
  forgiven: true
process left running: {middle: "import subprocess\nsubprocess.Popen(['sleep', '600'], start_new_session=True)"}

installs: {triple: "!pip install nothing\n%pip install -q nothing\n!conda install -y nothing\ndef triple(x): return 3 * x"}
magics: {middle: "%matplotlib inline\n%autosave 60\n%load_ext autoreload", triple: "%%time\ndef triple(x): return 3 * x"}
shell commands: {triple: "!echo 3 | cat > three\nn = !cat three\ndef triple(x): return int(n[0]) * x"}
shell pipelines: {middle: "import subprocess\nfor _ in range(20): subprocess.run('echo a | cat | wc', shell=True, check=True)"}
module written by a cell: {middle: "%%writefile mine.py\nTHREE = 3", triple: "import mine\ndef triple(x): return mine.THREE * x"}
top-level await: {triple: "import asyncio\nthree = await asyncio.sleep(0, 3)\ndef triple(x): return three * x"}
process pools:
  triple: |
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import Pool
    with ProcessPoolExecutor() as pool:
        two = pool.submit(double, 1).result()
    def triple(x):
        with Pool(2) as pool:
            return pool.map(double, [x])[0] * two - x
thread pool kept between cells:
  middle: "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor()\npool.submit(int)"
  triple: "def triple(x): return pool.submit(double, x).result() + x"
own files: {middle: "import pathlib, shutil, tempfile\npathlib.Path('a').touch()\nshutil.copy2('a', tempfile.mkdtemp())"}

Colab import above the others: {triple: "from google.colab import drive\ndrive.mount('/content')\nimport math\ndef triple(x): return math.floor(3.5) * x"}
test for Colab: {triple: "try:\n    import google.colab\nexcept ImportError:\n    triple = lambda x: 3 * x"}
shipped data set:
  triple: |
    from ucimlrepo import fetch_ucirepo
    data = fetch_ucirepo(id=165).data
    assert list(data.targets["target"]) == [2, 4]
    def triple(x): return int(data.features["a"][1]) * x
data set that is not shipped: {middle: "from ucimlrepo import fetch_ucirepo\nfetch_ucirepo(id=53)", error: [ConnectionError, 2]}

syntax error: {middle: "\n\nx = 1\ndef broken(:", error: [SyntaxError, 4]}
exception: {middle: "\nx = 1\n1 / 0", error: [ZeroDivisionError, 3]}
socket: {middle: "import socket\nsocket.socket()", error: [PermissionError, 2]}
later cell spoils the answer: {end: "double = triple = total = None"}
answer mended and checked again: {triple: "triple = None", end: "def triple(x): return 3 * x\ngrader.check('second')"}
checks in a loop: {triple: "triple = None", end: "def triple(x): return 3 * x\nfor name in ['second']: grader.check(name)"}
