/* The functions that the runtime stands in for, with their versions in the libraries for x86-64. The
 * versions on one line are one function there. */

/* C reserves these names, and a program that is linked with an allocator asks for no version. */
	export_default "GLIBC_2.2.5", malloc, calloc, realloc, free
	export	"GLIBC_2.2.5", accept, clone, close, closedir, creat, creat64, dprintf, dup2, execl
	export	"GLIBC_2.2.5", execle, execlp, execv, execve, execvp, _Exit, _exit, fclose
	export	"GLIBC_2.2.5", fdatasync, fexecve, fflush, fflush_unlocked, fgetc, fgetc_unlocked
	export	"GLIBC_2.2.5", fgets, fgets_unlocked, fgetwc, fgetws, fopen, fopen64, fprintf
	export	"GLIBC_2.2.5", fputc, fputc_unlocked, fputs, fputs_unlocked, fputwc, fputws, fread
	export	"GLIBC_2.2.5", fread_unlocked, freopen, freopen64, fscanf, fseek, fseeko, fseeko64
	export	"GLIBC_2.2.5", fsetpos, fsetpos64, fsync, fwprintf, fwrite, fwrite_unlocked, getc
	export	"GLIBC_2.2.5", getc_unlocked, getchar, getchar_unlocked, __getdelim, getdelim
	export	"GLIBC_2.2.5", getline, getwc, getwchar, _IO_getc, _IO_putc, _longjmp, longjmp
	export	"GLIBC_2.2.5", lseek, lseek64
	export	"GLIBC_2.2.5", memalign, mmap, mmap64, mremap, munmap, nanosleep, open, open64
	export	"GLIBC_2.2.5", __overflow, pause, pclose, poll, popen, posix_memalign, prctl, pread
	export	"GLIBC_2.2.5", pread64, printf, pselect, pthread_mutex_lock, pthread_mutex_unlock
	export	"GLIBC_2.2.5", putc, putc_unlocked, putchar, putchar_unlocked, puts, putwc
	export	"GLIBC_2.2.5", putwchar, pvalloc, pwrite, pwrite64, read, readv, recv, recvfrom
	export	"GLIBC_2.2.5", recvmsg, rewind, scanf, select, send, sendfile, sendmsg, sendto
	export	"GLIBC_2.2.5", setrlimit, setrlimit64, sigaction, sigaltstack, siglongjmp
	export	"GLIBC_2.2.5", sigsuspend, sigtimedwait, sigwait, sigwaitinfo, sleep, __strdup
	export	"GLIBC_2.2.5", strdup, __strndup, strndup, syscall, system, __uflow, ungetwc
	export	"GLIBC_2.2.5", usleep, valloc, vdprintf, vfprintf, vfscanf, vfwprintf, vprintf
	export	"GLIBC_2.2.5", vscanf, vwprintf, wait, wait3, wait4, waitid, waitpid, wcsdup
	export	"GLIBC_2.2.5", wprintf, write, writev
	export	"GLIBC_2.2.5 GLIBC_2.17", clock_nanosleep
	export	"GLIBC_2.2.5 GLIBC_2.32", pthread_getattr_np
	export	"GLIBC_2.2.5 GLIBC_2.34", aio_return, aio_return64, aio_suspend, aio_suspend64
	export	"GLIBC_2.2.5 GLIBC_2.34", dlclose, dlsym, pthread_barrier_wait, pthread_cancel
	export	"GLIBC_2.2.5 GLIBC_2.34", pthread_create, pthread_join, pthread_mutex_timedlock
	export	"GLIBC_2.2.5 GLIBC_2.34", pthread_mutex_trylock, pthread_rwlock_rdlock
	export	"GLIBC_2.2.5 GLIBC_2.34", pthread_rwlock_timedrdlock, pthread_rwlock_timedwrlock
	export	"GLIBC_2.2.5 GLIBC_2.34", pthread_rwlock_tryrdlock, pthread_rwlock_trywrlock
	export	"GLIBC_2.2.5 GLIBC_2.34", pthread_rwlock_unlock, pthread_rwlock_wrlock
	export	"GLIBC_2.2.5 GLIBC_2.34", pthread_spin_lock, pthread_spin_trylock
	export	"GLIBC_2.2.5 GLIBC_2.34", pthread_spin_unlock, sem_post, sem_timedwait, sem_wait
	export	"GLIBC_2.3", sendfile64
	export	"GLIBC_2.3.2", epoll_wait, pthread_cond_broadcast, pthread_cond_signal
	export	"GLIBC_2.3.2", pthread_cond_timedwait, pthread_cond_wait
	export	"GLIBC_2.3.3 GLIBC_2.34", pthread_timedjoin_np
	export	"GLIBC_2.3.4", __fprintf_chk, __printf_chk, __vfprintf_chk, __vprintf_chk
	export	"GLIBC_2.4", __fgets_chk, __fgets_unlocked_chk, __fgetws_chk, __fwprintf_chk
	export	"GLIBC_2.4", openat, openat64, ppoll, __pread64_chk, __pread_chk, __read_chk
	export	"GLIBC_2.4", __recv_chk, __recvfrom_chk, __vfwprintf_chk, __vwprintf_chk
	export	"GLIBC_2.4", __wprintf_chk
	export	"GLIBC_2.5", splice
	export	"GLIBC_2.6", epoll_pwait
	export	"GLIBC_2.7", __fread_chk, __fread_unlocked_chk, __isoc99_fscanf, __isoc99_fwscanf
	export	"GLIBC_2.7", __isoc99_scanf, __isoc99_vfscanf, __isoc99_vfwscanf, __isoc99_vscanf
	export	"GLIBC_2.7", __isoc99_vwscanf, __isoc99_wscanf, __open64_2, __open_2, __openat64_2
	export	"GLIBC_2.7", __openat_2, mkostemp
	export	"GLIBC_2.8", __dprintf_chk, __vdprintf_chk
	export	"GLIBC_2.9", dup3
	export	"GLIBC_2.10", accept4, preadv, preadv64, pwritev, pwritev64
	export	"GLIBC_2.11", execvpe, __longjmp_chk
	export	"GLIBC_2.12", recvmmsg
	export	"GLIBC_2.13", prlimit, prlimit64
	export	"GLIBC_2.14", sendmmsg
	export	"GLIBC_2.15", posix_spawn, posix_spawnp
	export	"GLIBC_2.16", aligned_alloc, __poll_chk, __ppoll_chk
	export	"GLIBC_2.26", preadv2, preadv64v2, pwritev2, pwritev64v2, reallocarray
	export	"GLIBC_2.27", copy_file_range
	export	"GLIBC_2.28", thrd_sleep
	export	"GLIBC_2.28 GLIBC_2.34", cnd_broadcast, cnd_signal, cnd_timedwait, cnd_wait
	export	"GLIBC_2.28 GLIBC_2.34", mtx_lock, mtx_timedlock, mtx_trylock, mtx_unlock
	export	"GLIBC_2.28 GLIBC_2.34", thrd_create, thrd_join
	export	"GLIBC_2.30 GLIBC_2.34", pthread_cond_clockwait, pthread_mutex_clocklock
	export	"GLIBC_2.30 GLIBC_2.34", pthread_rwlock_clockrdlock, pthread_rwlock_clockwrlock
	export	"GLIBC_2.30 GLIBC_2.34", sem_clockwait
	export	"GLIBC_2.31 GLIBC_2.34", pthread_clockjoin_np
	export	"GLIBC_2.34", close_range, closefrom, execveat, _Fork
	export	"GLIBC_2.35", epoll_pwait2
	export	"GLIBC_2.38", __isoc23_fscanf, __isoc23_fwscanf, __isoc23_scanf, __isoc23_vfscanf
	export	"GLIBC_2.38", __isoc23_vfwscanf, __isoc23_vscanf, __isoc23_vwscanf, __isoc23_wscanf
	export	"GLIBC_2.39", pidfd_spawn, pidfd_spawnp
	export	"GLIBCXX_3.4", _ZNSt13basic_filebufIcSt11char_traitsIcEE6xsgetnEPcl
	export	"GLIBCXX_3.4", _ZNSt13basic_filebufIcSt11char_traitsIcEE6xsputnEPKcl
