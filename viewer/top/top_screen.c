/* Frames are written as for any terminal, and their styles then become ncurses' attributes. Names
 * are made printable on the way, so every escape in that text is ours. */
#include "viewer/top/top_screen.h"

#include "viewer/text/text.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SGR_BOLD = 1, SGR_FAINT = 2, SGR_REVERSE = 7, SGR_BLACK = 30, SGR_WHITE = 37 };
enum { ESCAPE = 27, ESCAPE_MILLISECONDS = 50, WIDTH_FOR_ALL_TABS = 72 };

static const char help[] = "keys\n"
                           "Tab Left Right  change the pane\n"
                           "1 to 6          go to that pane\n"
                           "s               sort by the next column\n"
                           "Up Down k j     scroll by a line\n"
                           "PgUp PgDn       scroll by a page\n"
                           "Home End        go to either end\n"
                           "? h             show or hide this help\n"
                           "q               quit; the run goes on\n"
                           "\n"
                           "Times are shares of all thread time.\n"
                           "A loop's counts arrive when it ends.\n"
                           "~ marks an estimate.\n";

static struct {
  enum top_pane pane;
  unsigned sort_steps[PANE_COUNT];
  int scroll, page;
  bool shows_help, has_colours, is_unicode;
} screen;

static void choose_colours(void) {
  screen.has_colours = terminal_for(stdout).colours && has_colors() && start_color() == OK &&
                       use_default_colors() == OK;
  for (short colour = COLOR_RED; screen.has_colours && colour <= COLOR_WHITE; colour++)
    init_pair(colour, colour, -1);
}

bool top_screen_open(void) {
  if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) return false;
  setlocale(LC_CTYPE, "");
  if (terminal_for(stdout).unicode && strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
    setlocale(LC_CTYPE, "C.UTF-8");
  screen.is_unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
  use_tioctl(TRUE); /* an exported COLUMNS must not keep it from following the window */
  if (g_strcmp0(g_getenv("TERM"), "dumb") == 0 || !newterm(NULL, stdout, stdin)) return false;
  cbreak();
  noecho();
  keypad(stdscr, TRUE);
  set_escdelay(ESCAPE_MILLISECONDS);
  curs_set(0);
  choose_colours();
  return true;
}

void top_screen_close(void) { endwin(); }

/* Returns where the text goes on. */
static const char *apply_style(const char *escape) {
  char *next = (char *)escape + 1;
  do {
    long code = strtol(next + 1, &next, 10);
    if (code == 0) attrset(A_NORMAL);
    if (code == SGR_BOLD) attron(A_BOLD);
    if (code == SGR_FAINT) attron(A_DIM);
    if (code == SGR_REVERSE) attron(A_REVERSE);
    if (code > SGR_BLACK && code <= SGR_WHITE && screen.has_colours)
      attron(COLOR_PAIR(code - SGR_BLACK));
  } while (*next == ';');
  return *next ? next + 1 : next;
}

static void draw_line(int row, const char *line) {
  move(row, 0);
  for (int column = 0; *line;) {
    if (*line == ESCAPE) {
      line = apply_style(line);
      continue;
    }
    const char *next = g_utf8_next_char(line);
    g_autofree char *character = g_strndup(line, next - line);
    bool can_show = screen.is_unicode || next == line + 1;
    column += text_width(character);
    if (column <= COLS) addstr(can_show ? character : text_width(character) > 1 ? "??" : "?");
    line = next;
  }
}

struct page {
  struct terminal terminal;
  char *text;
  size_t size;
};

static void page_begin(struct page *page) {
  page->terminal =
      (struct terminal){open_memstream(&page->text, &page->size), COLS, true, screen.is_unicode};
  if (!page->terminal.out) abort();
}

static char **page_end(struct page *page) {
  fclose(page->terminal.out);
  char **lines = g_strsplit(g_strchomp(page->text), "\n", 0);
  free(page->text);
  return lines;
}

static const char *sort_title(void) {
  return top_pane_sort(screen.pane, screen.sort_steps[screen.pane]);
}

static void draw_tabs(int row) {
  g_autoptr(GString) tabs = g_string_new(NULL);
  for (enum top_pane pane = 0; pane < PANE_COUNT; pane++) {
    bool is_shown = pane == screen.pane;
    g_string_append_printf(tabs, "\033[%dm %d", is_shown ? SGR_REVERSE : SGR_FAINT, pane + 1);
    if (is_shown || COLS >= WIDTH_FOR_ALL_TABS)
      g_string_append_printf(tabs, " %s ", top_pane_name(pane));
    g_string_append(tabs, "\033[0m");
  }
  draw_line(row, tabs->str);
}

/* Returns how many lines it took. */
static int draw_header(const struct top_frame *frame) {
  struct page page;
  page_begin(&page);
  top_frame_write_header(&page.terminal, frame);
  g_auto(GStrv) lines = page_end(&page);
  int row = 0;
  for (; lines[row] && row < LINES; row++) draw_line(row, lines[row]);
  if (row < LINES) draw_tabs(row);
  return row + 1;
}

static void add_hint(GString *line, const char *hint) {
  if ((int)(line->len + strlen(hint)) + 2 <= COLS) g_string_append_printf(line, "  %s", hint);
}

static void draw_footer(int lines_below) {
  g_autofree char *more = g_strdup_printf("%d more below", lines_below);
  g_autofree char *sort = g_strconcat("s sort: ", sort_title() ? sort_title() : "time", NULL);
  g_autoptr(GString) line = g_string_new("q quit");
  add_hint(line, "? help");
  if (lines_below > 0) add_hint(line, more);
  if (screen.pane != PANE_FINDINGS && !screen.shows_help) add_hint(line, sort);
  add_hint(line, "Tab pane");
  attrset(A_DIM);
  draw_line(LINES - 1, line->str);
  attrset(A_NORMAL);
}

static char **body_lines(const struct top_frame *frame, int height) {
  struct page page;
  page_begin(&page);
  if (screen.shows_help)
    fputs(help, page.terminal.out);
  else if (!frame->run && !frame->ending)
    fputs("reading the run...", page.terminal.out);
  else
    top_frame_write_pane(&page.terminal, frame, screen.pane, sort_title(), height);
  return page_end(&page);
}

/* The body's first line is a heading, which stays. */
void top_screen_draw(const struct top_frame *frame) {
  erase();
  int first_row = draw_header(frame), height = LINES - first_row - 1;
  g_auto(GStrv) lines = body_lines(frame, height);
  int count = (int)g_strv_length(lines);
  screen.page = MAX(1, height - 1);
  screen.scroll = CLAMP(screen.scroll, 0, MAX(0, count - MAX(height, 1)));
  for (int i = 0; i < MIN(height, count); i++)
    draw_line(first_row + i, lines[i ? i + screen.scroll : 0]);
  if (height >= 0) draw_footer(count - height - screen.scroll);
  refresh();
}

static void show_pane(int pane) {
  screen.pane = (pane + PANE_COUNT) % PANE_COUNT;
  screen.scroll = 0;
  screen.shows_help = false;
}

static void act_on(int key) {
  if (key >= '1' && key < '1' + PANE_COUNT) show_pane(key - '1');
  switch (key) {
  case '\t':
  case KEY_RIGHT: show_pane((int)screen.pane + 1); break;
  case KEY_BTAB:
  case KEY_LEFT: show_pane((int)screen.pane - 1); break;
  case 's': screen.sort_steps[screen.pane]++; break;
  case 'j':
  case KEY_DOWN: screen.scroll++; break;
  case 'k':
  case KEY_UP: screen.scroll--; break;
  case ' ':
  case KEY_NPAGE: screen.scroll += screen.page; break;
  case KEY_PPAGE: screen.scroll -= screen.page; break;
  case KEY_HOME: screen.scroll = 0; break;
  case KEY_END: screen.scroll = G_MAXINT / 2; break;
  case '?':
  case 'h': screen.shows_help = !screen.shows_help; break;
  case ESCAPE: screen.shows_help = false; break;
  case 'L' - '@': clearok(stdscr, TRUE); break;
  default: break;
  }
}

enum top_input top_screen_take_key(int milliseconds) {
  timeout(milliseconds);
  int key = getch();
  /* Under nohup, a terminal that is gone sends no signal. */
  if (key == ERR) return isatty(STDIN_FILENO) ? INPUT_NONE : INPUT_QUIT;
  act_on(key);
  return key == 'q' || key == 'Q' ? INPUT_QUIT : INPUT_REDRAW;
}
