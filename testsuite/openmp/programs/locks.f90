! Thread 1 waits for a simple lock and then for a nest lock.
program locks
  use omp_lib
  use iso_c_binding
  implicit none
  interface
    subroutine usleep(microseconds) bind(c)
      import
      integer(c_int), value :: microseconds
    end subroutine
  end interface
  integer(omp_lock_kind) :: simple
  integer(omp_nest_lock_kind) :: nested
  call omp_init_lock(simple)
  call omp_init_nest_lock(nested)
  !$omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) then
    call omp_set_lock(simple)
    call omp_set_nest_lock(nested)
  end if
  !$omp barrier
  if (omp_get_thread_num() == 0) then
    call usleep(200000)
    call omp_unset_lock(simple)
    call usleep(200000)
    call omp_unset_nest_lock(nested)
  else
    call omp_set_lock(simple)
    call omp_set_nest_lock(nested)
  end if
  !$omp end parallel
end program
