import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A stdio MCP server with no dependencies. Each faulty tool has a twin whose name ends in _fixed. */
public class Server {
  interface Tool {
    void call() throws Exception;
  }

  static final Map<String, Tool> TOOLS = Map.of(
      "move", () -> move(),
      "move_fixed", () -> moveIn(),
      "index", () -> index(false),
      "index_fixed", () -> index(true),
      "search", () -> search(2),
      "search_fixed", () -> search(1),
      "tag", () -> tag(null),
      "tag_fixed", () -> tag("new"),
      "every_twin", () -> everyTwin());

  static final Object notes = new Object();
  static final ReentrantLock folders = new ReentrantLock();
  static final AtomicInteger moves = new AtomicInteger();
  static final CountDownLatch bothHoldOne = new CountDownLatch(2);
  static final BlockingQueue<Runnable> jobs = new LinkedBlockingQueue<>();

  static void everyTwin() throws Exception {
    for (String name : TOOLS.keySet()) {
      if (name.endsWith("_fixed")) TOOLS.get(name).call();
    }
  }

  static void move() throws Exception {
    if (moves.getAndIncrement() % 2 == 0) {
      synchronized (notes) {
        meet();
        folders.lock(); // stuck: holds the notes
        folders.unlock();
      }
    } else {
      folders.lock();
      meet();
      synchronized (notes) { // stuck: holds the folders
        folders.unlock();
      }
    }
  }

  static void meet() throws Exception {
    bothHoldOne.countDown();
    bothHoldOne.await();
  }

  static void moveIn() {
    synchronized (notes) {
      folders.lock();
      folders.unlock();
    }
  }

  static void index(boolean report) throws Exception {
    CompletableFuture<String> indexed = new CompletableFuture<>();
    jobs.put(() -> {
      if (report) indexed.complete("done");
    });
    indexed.get(); // stuck: never completed
  }

  static void search(int step) {
    for (long page = 0; page != 7; page += step) {} // stuck: steps over the end
  }

  static void tag(String name) {
    name.trim(); // stuck: no name
  }

  static void work() {
    try {
      while (true) {
        jobs.take().run();
      }
    } catch (InterruptedException stop) {
      return;
    }
  }

  public static void main(String[] args) throws Exception {
    // More of these wait for work than any test makes calls, and none of them is the fault.
    for (int i = 0; i < 8; i++) {
      Thread worker = new Thread(Server::work);
      worker.setDaemon(true);
      worker.start();
    }
    boolean serial = args.length > 0 && args[0].equals("serial");
    Executor executor = serial ? Runnable::run : Executors.newCachedThreadPool();
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = lines.readLine()) != null; ) {
      String message = line;
      executor.execute(() -> handle(message));
    }
    System.exit(0);
  }

  static void handle(String message) {
    String id = field(message, "id");
    if (id == null) return;
    String reply = switch (field(message, "method")) {
      case "\"initialize\"" -> "'result':{'protocolVersion':" + field(message, "protocolVersion")
          + ",'capabilities':{'tools':{}},'serverInfo':{'name':'notes','version':'1.0.0'}}";
      case "\"ping\"" -> "'result':{}";
      case "\"tools/list\"" -> TOOLS.keySet().stream()
          .map(name -> "{'name':'" + name + "','inputSchema':{'type':'object'}}")
          .collect(Collectors.joining(",", "'result':{'tools':[", "]}"));
      case "\"tools/call\"" -> call(field(message, "name").replace("\"", ""));
      default -> "'error':{'code':-32601,'message':'Method not found'}";
    };
    System.out.println(("{'jsonrpc':'2.0','id':" + id + "," + reply + "}").replace('\'', '"'));
  }

  static String call(String name) {
    try {
      TOOLS.get(name).call();
    } catch (Exception cause) {
      throw new IllegalStateException(name + " failed", cause);
    }
    return "'result':{'content':[{'type':'text','text':'done'}]}";
  }

  static String field(String message, String name) {
    Matcher match = Pattern.compile("\"" + name + "\":\\s*(\"[^\"]*\"|\\d+)").matcher(message);
    return match.find() ? match.group(1) : null;
  }
}
