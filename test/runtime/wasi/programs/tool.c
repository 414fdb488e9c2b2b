// Does what its arguments say to the paths among them, and prints a line for each.
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void print(const char *path) {
  char line[4096];
  FILE *file = fopen(path, "r");
  puts(file && fgets(line, sizeof line, file) ? line : "failed");
}

static void clear(const char *path) {
  DIR *directory = opendir(path);
  for (struct dirent *entry; directory && (entry = readdir(directory));) unlinkat(dirfd(directory), entry->d_name, 0);
  puts(directory ? "cleared" : "failed");
}

int main(int count, char **words) {
  for (int i = 2; i < count; i++) {
    if (!strcmp(words[1], "cat")) print(words[i]);
    else if (!strcmp(words[1], "mkdir")) puts(mkdir(words[i], 0777) ? "failed" : "made");
    else if (!strcmp(words[1], "write")) puts(fopen(words[i], "w") ? "opened" : "failed");
    else if (!strcmp(words[1], "clear")) clear(words[i]);
    else if (!strcmp(words[1], "like-go")) puts("fd_prestat_dir_name: ");
    else printf("%d%d\n", !access(words[i], R_OK), !access(words[i], W_OK));
  }
  char path[4096];
  if (count == 2 && fgets(path, sizeof path, stdin)) (strcmp(words[1], "clear") ? print : clear)(path);
}
