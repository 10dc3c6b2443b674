! As names.c, for modules, common blocks and allocatable arrays.
module fields
  implicit none
  integer, parameter :: n = 32768
  type grid
    integer :: cells
    real(8), allocatable :: height(:, :)
  end type
  real(8) :: table(n, 2) ! keeps table: real(kind=8), also without source
  real(8), allocatable :: u(:), v(:)
  type(grid) :: mesh
contains
  subroutine start(g, work)
    type(grid), intent(inout) :: g
    real(4), allocatable, intent(out) :: work(:)
    allocate(g%height(n, 2)) ! keeps sea%height: real(kind=8)
    allocate(work(n))
  end subroutine
end module

subroutine shared_data
  real(4) :: first(32768) ! keeps first: real(kind=4), also without source
  real(8) :: second(32768) ! keeps second: real(kind=8), also without source
  common /both/ first, second
  call use(first)
end subroutine

program names
  use fields
  implicit none
  type(grid) :: sea
  real(4), allocatable :: scratch(:), a(:), b(:), c(:), d(:)
  integer :: status
  allocate(u(n), v(n)) ! keeps u: real(kind=8); keeps v: real(kind=8), also without source
  ALLOCATE(Mesh%Height(n, 2), stat=status) ! keeps mesh%height: real(kind=8), also without source
  allocate(a(n), b(2 * n)) ! keeps a: real(kind=4); keeps b: real(kind=4)
  allocate(c(n)); allocate(d(n)) ! keeps c: real(kind=4); keeps d: real(kind=4)
  call start(sea, scratch) ! keeps scratch: real(kind=4)
  call shared_data
  call use(a)
  call use(b)
  call use(c)
  call use(d)
  call use(scratch)
  call use_doubles(table)
  call use_doubles(sea%height)
contains
  subroutine use_doubles(x)
    real(8) :: x(*)
    call use_too(x)
  end subroutine
end program
